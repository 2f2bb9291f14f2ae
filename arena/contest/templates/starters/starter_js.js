// A starter bot. Try it with: arena check starter_js.js
const lines = require("readline").createInterface({ input: process.stdin });

let rules = null;

function choose(pile, last, legal) {
  return legal[legal.length - 1];
}

lines.on("line", (line) => {
  const numbers = line.trim().split(/\s+/).map(Number);
  if (rules === null) {
    rules = { moves: numbers[0], misere: numbers[1] === 1, allowed: new Map() };
  } else if (rules.allowed.size <= rules.moves) {
    rules.allowed.set(numbers[0], numbers.slice(2)); // by last move; 0 stands for the opening
  } else {
    console.log(String(choose(numbers[0], numbers[1], numbers.slice(3))));
  }
});
