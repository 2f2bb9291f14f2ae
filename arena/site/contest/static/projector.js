// Reveals the final's places from the last to the first. Bots that share a place appear together.

const TOP_PLACES = 10;

const nextButton = document.getElementById("next-place");
const skipButton = document.getElementById("skip-places");

function hiddenPlaces() {
  return [...document.querySelectorAll(".places li[hidden]")];
}

function revealFrom(rank) {
  for (const place of hiddenPlaces()) place.hidden = Number(place.dataset.rank) < rank;
  skipButton.hidden = !hiddenPlaces().some((place) => Number(place.dataset.rank) > TOP_PLACES);
  nextButton.disabled = hiddenPlaces().length === 0;
}

function revealNext() {
  revealFrom(Math.max(...hiddenPlaces().map((place) => Number(place.dataset.rank))));
}

nextButton.addEventListener("click", revealNext);
skipButton.addEventListener("click", () => {
  revealFrom(TOP_PLACES + 1);
  nextButton.focus();
});
document.addEventListener("keydown", (event) => {
  if (!["ArrowRight", "PageDown"].includes(event.key)) return; // what a presenter's clicker sends
  event.preventDefault();
  revealNext();
});
revealFrom(Infinity);
