// A bot's record, or a claim's counter-example. Back closes it.

const CLOSED = { bot: "", claim: "", game: "", step: "" };
const NOT_FIGURES = ["bot", "interval", "forfeits", "games"];
let shown = null; // the replay on view: its game, its step and its element

function openDialog(changes) {
  go({ ...CLOSED, ...changes }, { openedHere: true });
}

function startDialog() {
  byId("dialog").addEventListener("close", () => {
    if (byId("dialog").open || !dialogContent()) return;
    if (history.state?.openedHere) history.back();
    else amend(CLOSED);
  });
  watch(["rules", "bot", "claim"], drawDialog);
  watch(["rules", "bot", "claim", "game", "step"], drawReplay);
}

// Null unless the address names something that this page holds.
function dialogContent() {
  const bot = NAMES.indexOf(view.bot);
  if (bot >= 0) return { title: NAMES[bot], body: () => botRecord(bot), games: gamesOf(bot) };
  const game = DATA.claims.find((claim) => claim.game?.id === view.claim)?.game;
  return game ? { title: game.title, body: () => [make("div", { id: "replay" })], games: [game] } : null;
}

function drawDialog() {
  const content = dialogContent();
  if (!content) {
    byId("dialog").close();
    byId("dialog-body").replaceChildren();
    return;
  }
  byId("dialog-title").textContent = content.title;
  byId("dialog-body").replaceChildren(make("div", {}, content.body()));
  if (!byId("dialog").open) byId("dialog").showModal();
  byId("dialog").scrollTop = 0;
}

function drawReplay() {
  const games = dialogContent()?.games ?? [];
  const game = view.game ? games.find((each) => each.id === view.game) : games[0];
  const step = Math.trunc(Number(view.step)) || 0;
  if (!byId("replay") || (shown?.element.isConnected && shown.game === game && shown.step === step)) return;
  shown = null;
  if (byId("game")) byId("game").value = game?.id ?? "";
  if (!game) {
    const notice = make("p", { class: "notice warn", role: "alert" }, say("The link is to a game that is no longer on this page."));
    byId("replay").replaceChildren(view.game ? notice : "");
  } else {
    shown = { game, step, element: replay(DATA.replays, game.replay, { step, onStep: noteStep }) };
    shown.element.tabIndex = -1;
    byId("replay").replaceChildren(note(DATA.texts[game.words]), shown.element);
  }
  if (view.game || view.step) showReplay();
}

// A step means nothing without its game, since another night's page may begin with another game.
function noteStep(step) {
  if (!shown?.element.isConnected || step === shown.step) return;
  shown.step = step;
  amend({ game: shown.game.id, step });
}

// As much of the board as fits above its controls.
function showReplay() {
  (byId("replay").querySelector(".replay-controls") ?? byId("replay")).scrollIntoView({ block: "end" });
}

// Left and Right step through the game wherever in the dialog the focus is, unless a table there scrolls by them.
function passArrowKeys(event) {
  const isStep = ["ArrowLeft", "ArrowRight"].includes(event.key) && !event.altKey;
  if (!isStep || event.target.closest(".replay, .scroll")) return;
  event.preventDefault(); // or the list of games would choose another
  byId("dialog").querySelector(".replay")?.dispatchEvent(new KeyboardEvent("keydown", { key: event.key }));
}

// Those picked for this scope, and the one that a link names: the losses, to the strongest first, and then the win.
function gamesOf(bot) {
  const scope = scopeOf(view);
  const name = scope === DATA.scopes[0] ? "" : scope.name;
  const games = (DATA.games[bot] ?? []).filter((game) => game.scopes.includes(name) || game.id === view.game);
  return games.sort((one, other) => other.lost - one.lost || scope.order.indexOf(one.opponent) - scope.order.indexOf(other.opponent));
}

function botRecord(bot) {
  const scope = scopeOf(view);
  const { board } = scope;
  const columns = DATA.columns.filter(({ key }) => !NOT_FIGURES.includes(key));
  const figures = columns.map(({ key, title }) => make("div", {}, make("dt", {}, title), make("dd", {}, figure(board, key, bot))));
  const forfeits = forfeitsIn(scope).get(bot);
  const parts = [
    make("p", {}, make("span", { class: "badge scope" }, scope.title)),
    DATA.descriptions[bot] ? note(DATA.descriptions[bot]) : null,
    make("dl", { class: "figures" }, figures),
    DATA.levels.length ? levelTable(bot) : null,
  ];
  if (DATA.ruleSets.length === 0) return parts;
  parts.push(
    make("p", {}, say("Games won: {wins} of {games}.", { wins: amount(board.wins[bot]), games: amount(board.games[bot]) })),
    forfeits ? make("div", { class: "notice bad" }, forfeitLines(forfeits)) : note(say("No forfeits.")),
  );
  if (DATA.scopes.length > 1) {
    const rows = DATA.scopes.map((each) => [each.title, ...columns.map(({ key }) => figure(each.board, key, bot))]);
    const headings = [say("Rule set"), ...columns.map(({ title }) => title)];
    parts.push(folded("rules", say("By rule set"), plainTable(say("By rule set"), headings, rows)));
  }
  return [...parts, folded("opponents", say("By opponent"), opponentTable(scope, bot)), make("h3", {}, say("Games to watch")), ...gameChooser(bot)];
}

function levelTable(bot) {
  const rows = DATA.levels.map(({ title, scores }) => [title, points(unpackTenths(scores, bot, bot + 1)[0])]);
  return plainTable(say("The levels"), [say("Level"), say("Score")], rows);
}

function opponentTable(scope, bot) {
  const losses = gamesOf(bot).filter((game) => game.lost);
  const watchLoss = (game) => {
    amend({ game: game.id, step: "" });
    shown.element.focus({ preventScroll: true });
    showReplay();
  };
  const rows = [...ratesAgainst(scope, bot)].map(([opponent, rate]) => {
    const loss = losses.find((game) => game.opponent === opponent);
    const reason = rate === 1000 ? say("it lost none") : say("not on this page");
    return [NAMES[opponent], percent(rate), loss ? linkButton(say("Watch"), () => watchLoss(loss)) : reason];
  });
  const table = plainTable(say("By opponent"), [say("Opponent"), say("Win rate"), say("A lost game")], rows);
  return [scope.heads.isCut ? note(say("Only the strongest opponents are listed. winrates.csv has them all.")) : null, table];
}

function gameChooser(bot) {
  const games = gamesOf(bot);
  const reason = note(whichGames(bot, games));
  if (games.length === 0) return [reason, make("div", { id: "replay" })];
  const options = games.map((game) => {
    const values = { opponent: NAMES[game.opponent], rules: game.rules, start: DATA.replays.games[game.replay].start };
    const title = game.lost ? say("Lost to {opponent} at {rules}, from {start}", values) : say("Beat {opponent} at {rules}, from {start}", values);
    return make("option", { value: game.id }, title);
  });
  const onchange = (event) => amend({ game: event.target.value, step: "" });
  return [reason, make("select", { id: "game", "aria-label": say("Games to watch"), onchange }, options), make("div", { id: "replay" })];
}

// Which losses are here, or why none is.
function whichGames(bot, games) {
  const { board } = scopeOf(view);
  const lost = board.games[bot] - board.wins[bot];
  if (DATA.exact) return say("There is no game to replay: this run worked out exact chances, and played none.");
  if (games.some((game) => game.lost)) return say("The page keeps short losses to the strongest opponents that beat this bot, but no forfeits.");
  if (lost === 0) return say("There is no loss to replay: this bot won every game.");
  if (lost === board.forfeits[bot]) return say("There is no loss to replay: every game that this bot lost was a forfeit.");
  if (DATA.ruleSets.every((each) => each.isSecret || !inScope(scopeOf(view), each.name))) {
    return say("The page keeps no games of secret rule sets or starts.");
  }
  if (bot >= DATA.games.length) {
    return say("To stay small, the page keeps games of the first {count} bots only. See the bot's feedback.", { count: DATA.games.length });
  }
  return say("The page keeps only a few games of each bot, and none is a loss under this choice of rule set.");
}
