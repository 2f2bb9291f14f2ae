// Reveals the final's places from the last to the first. Bots that share a place appear together.

const TOP_PLACES = 10;

const places = [...document.querySelectorAll(".places li")];
const NONE_SHOWN = places.length + 1;
const memory = `revealed ${document.querySelector(".places").dataset.final}`; // it lasts while a game is watched
const nextButton = document.getElementById("next-place");
const skipButton = document.getElementById("skip-places");
const hideButton = document.getElementById("hide-places");
const gameLink = document.getElementById("watch-game");

function hiddenRanks() {
  return places.filter((place) => place.hidden).map((place) => Number(place.dataset.rank));
}

function revealFrom(rank) {
  for (const place of places) place.hidden = Number(place.dataset.rank) < rank;
  skipButton.hidden = !hiddenRanks().some((hidden) => hidden > TOP_PLACES);
  nextButton.disabled = hiddenRanks().length === 0;
  hideButton.hidden = hiddenRanks().length === places.length;
  sessionStorage.setItem(memory, rank);
  const address = new URL(gameLink.href);
  address.searchParams.set("from", rank);
  gameLink.href = address;
}

function revealNext() {
  revealFrom(Math.max(1, ...hiddenRanks()));
}

nextButton.addEventListener("click", revealNext);
for (const [button, rank] of [[skipButton, TOP_PLACES + 1], [hideButton, NONE_SHOWN]]) {
  button.addEventListener("click", () => {
    revealFrom(rank);
    nextButton.focus();
  });
}
document.addEventListener("keydown", (event) => {
  if (!["ArrowRight", "PageDown"].includes(event.key)) return; // what a presenter's clicker sends
  event.preventDefault();
  revealNext();
});
revealFrom(Number(sessionStorage.getItem(memory) ?? NONE_SHOWN));
