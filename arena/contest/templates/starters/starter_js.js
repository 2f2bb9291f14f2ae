// A starter bot. Change it, and see what it scores.
const lines = require("readline").createInterface({ input: process.stdin });

let rules = null;
let game = null; // such as nim, or - for the rules above on each pile

function choose(pile, last, legal) {
  return legal[legal.length - 1];
}

// The seat is 1 or 2, or 0 if both have the same moves. The answer may take this many milliseconds.
function chooseAmongPiles(piles, lasts, legal, seat, milliseconds) {
  return 1; // the place of the position to leave, counted from 1
}

// Reads the piles, each pile's last move, and each position that a move can leave.
function answerAboutPiles(numbers) {
  let read = 0;
  const next = () => numbers[read++];
  const several = (count, each) => Array.from({ length: count }, each);
  const piles = several(next(), next);
  const lasts = several(piles.length, next);
  const legal = several(next(), () => several(next(), next));
  return chooseAmongPiles(piles, lasts, legal, next(), next());
}

console.log("arena: several piles");
console.log("arena: seat and time");

lines.on("line", (line) => {
  const words = line.trim().split(/\s+/);
  const numbers = words.map(Number);
  if (rules === null) {
    rules = { moves: numbers[0], misere: numbers[1] === 1, allowed: new Map() };
  } else if (rules.allowed.size <= rules.moves) {
    rules.allowed.set(numbers[0], numbers.slice(2)); // by last move; 0 stands for the opening
  } else if (numbers[0] === -1) {
    game = words[1]; // -1 says that this game has several piles
  } else if (game === null) {
    console.log(String(choose(numbers[0], numbers[1], numbers.slice(3, 3 + numbers[2]))));
  } else {
    console.log(String(answerAboutPiles(numbers)));
  }
});
