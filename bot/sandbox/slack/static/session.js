// Where the user is (kept in the address), what the server last said, and sending it actions.
import { toast } from "./dom.js";

const POLL_MILLISECONDS = 200;
const LONGEST_CLICK_MILLISECONDS = 500;

export let state = null;
let render = () => {};
let drawnFor = null;
let queue = Promise.resolve();
let waiting = 0;
let actionsSent = 0;
let clickingUntil = 0;

// A button that is drawn anew between press and release would lose its click.
addEventListener("pointerdown", () => (clickingUntil = Date.now() + LONGEST_CLICK_MILLISECONDS));
addEventListener("pointerup", () => (clickingUntil = 0));

export const place = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function go(changes) {
  const entries = Object.entries({ ...place(), ...changes });
  location.hash = new URLSearchParams(entries.filter(([, value]) => value));
}

/** Actions go one after another, so that a submission never overtakes what was typed. */
export function act(action) {
  const body = JSON.stringify({ user: state.user, ...action });
  waiting += 1;
  actionsSent += 1;
  queue = queue
    .then(() => fetch("/page/act", { method: "POST", body }))
    .then((response) => response.json())
    .catch(() => ({ error: "The sandbox has stopped." }))
    .then((answer) => {
      waiting -= 1;
      if (answer.error) toast(answer.error);
      return answer;
    });
  return queue;
}

async function refresh() {
  const [address, sent] = [location.hash, actionsSent];
  const version = address === drawnFor ? state.version : "";
  const response = await fetch(`/page/state?${new URLSearchParams({ ...place(), version })}`);
  if (response.status !== 200) return;
  const next = await response.json();
  if (sent !== actionsSent || address !== location.hash || Date.now() < clickingUntil) return;
  [state, drawnFor] = [next, address];
  render();
}

export async function follow(onChange) {
  render = onChange;
  for (;;) {
    try {
      if (!waiting) await refresh();
    } catch (error) {
      toast("The sandbox has stopped.");
      reportError(error);
    }
    await new Promise((resume) => {
      window.onhashchange = resume;
      if (waiting) queue.then(resume);
      else setTimeout(resume, POLL_MILLISECONDS);
    });
  }
}

export function nameOf(userId) {
  const person = [state.bot, ...state.people].find(({ id }) => id === userId);
  return person?.name ?? (userId === "USLACKBOT" ? "Slackbot" : userId);
}

export const channelOf = (channelId) => state.channels.find(({ id }) => id === channelId);
