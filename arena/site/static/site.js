// Draws the boards that the macros of parts.html ask for.

function drawBoards(root) {
  for (const place of root.querySelectorAll("[data-replay]")) {
    const { replay: data, index, options } = place.dataset;
    const onStep = (step) => place.dispatchEvent(new CustomEvent("replaystep", { bubbles: true, detail: step }));
    place.replaceChildren(replay(JSON.parse(data), Number(index), { ...JSON.parse(options), onStep }));
  }
  for (const place of root.querySelectorAll("[data-live-board]")) {
    place.replaceChildren(liveBoard(JSON.parse(place.dataset.liveBoard), JSON.parse(place.dataset.options)));
  }
}

drawBoards(document);
