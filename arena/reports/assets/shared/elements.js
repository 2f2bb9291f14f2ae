// Building elements and sentences.

const SVG = "http://www.w3.org/2000/svg";
const TRANSLATIONS = {}; // by English template. They come with the data, from `script_words` in scripts.py

// Strings become text nodes, so a name is never read as markup. An attribute or child that is null is left out.
function make(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

function makeSvg(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS(SVG, tag), attributes, children);
}

function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== null) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child !== null));
  return element;
}

function icon(path) {
  return makeSvg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, makeSvg("path", { d: path }));
}

// Translates a template and fills in its {names}. For the catalogue to find the template, write it out in double quotes.
// Chinese has no space between its own characters.
function say(english, values = {}) {
  const template = TRANSLATIONS[english] ?? english;
  const isHan = (character) => /\p{Script=Han}/u.test(character ?? "");
  return template.replace(/( ?)\{(\w+)\}( ?)/g, (whole, before, name, after, at) => {
    const value = values[name].toLocaleString(document.documentElement.lang || "en");
    const joinsBefore = isHan(template[at - 1]) && isHan(value[0]);
    const joinsAfter = isHan(value.at(-1)) && isHan(template[at + whole.length]);
    return (joinsBefore ? "" : before) + value + (joinsAfter ? "" : after);
  });
}
