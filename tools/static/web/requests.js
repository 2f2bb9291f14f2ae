// Asks Python for what a browser would ask a server for, with the language, the cookies and the redirects.

import { showProgress } from "./loading.js";
import { Python } from "./python.js";

export const ROOT = new URL("..", import.meta.url);

const JAR = `arena-cookies ${ROOT.pathname}`;

const python = new Python(ROOT.href, JSON.parse(document.body.dataset.release), showProgress);
let cookies = {}; // in memory too, for a browser that refuses storage

function readCookies() {
  try {
    cookies = JSON.parse(localStorage.getItem(JAR)) ?? {};
  } catch {}
  return cookies;
}

function keepCookie(header) {
  const [, name, value] = header.match(/^([^=]+)=([^;]*)/);
  cookies[name] = value;
  try {
    localStorage.setItem(JAR, JSON.stringify(cookies));
  } catch {}
}

export function wantedLanguages() {
  return [readCookies().language, ...navigator.languages].filter(Boolean);
}

// Gives the response and the address that it came from. If nobody wants it any more, it never settles.
export async function request(address, isWanted = () => true) {
  const url = new URL(address, location);
  const path = url.pathname.slice(ROOT.pathname.length).replace(/(^|\/)(index\.html)?$/, "");
  const headers = [
    ["Accept-Language", navigator.languages.join(",")],
    ["Cookie", Object.entries(readCookies()).map((pair) => pair.join("=")).join("; ")],
  ];
  const answer = await python.respond({ address: path + url.search, headers }, isWanted);
  if (!isWanted()) return new Promise(() => {});
  for (const [name, value] of answer.headers) if (name === "Set-Cookie") keepCookie(value);
  const response = new Response(answer.body, answer);
  const next = response.headers.get("Location");
  if (next) return request(new URL(next, url), isWanted);
  return { url, response: isPage(response) ? await withPictures(response, isWanted) : response };
}

export function isPage(response) {
  return response.headers.get("Content-Type").startsWith("text/html");
}

// The browser would ask the host for them.
async function withPictures(response, isWanted) {
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const picture of page.querySelectorAll("img[src^='/']")) {
    const drawn = await request(picture.getAttribute("src"), isWanted);
    picture.src = await dataAddress(await drawn.response.blob());
  }
  return new Response(`<!doctype html>${page.documentElement.outerHTML}`, response);
}

function dataAddress(blob) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.readAsDataURL(blob);
  });
}
