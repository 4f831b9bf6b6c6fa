"use strict";
// Whatever comes from the job goes into the page as textContent, and never as markup.

const PERIOD_MS = 1000;
const TABLE_ROWS = 16;
const token = new URLSearchParams(location.search).get("token");
const byId = id => document.getElementById(id);
let ranks = [];
let chosen = null;

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), {textContent: text, className});
}

function show(id, text) {
  // Writing the same text again would end the reader's selection of it.
  if (byId(id).textContent !== (text ?? "")) byId(id).textContent = text;
  byId(id).hidden = !text;
}

function size(bytes) {
  const power = Math.floor(Math.log2(Math.max(1, bytes)) / 10);
  return power === 0 ? `${bytes} B` : `${(bytes / 1024 ** power).toFixed(1)} ${"KMGTP"[power - 1]}iB`;
}

const time = seconds => seconds < 1 ? `${Math.round(seconds * 1000)} ms` : `${seconds.toFixed(1)} s`;
const doing = rank => rank.activity + (rank.call ? ` (${time(rank.callSeconds)})` : "");

function drawRanks(straggler) {
  const tiles = byId("ranks");
  while (tiles.children.length > ranks.length) tiles.lastChild.remove();
  ranks.forEach((rank, index) => {
    const tile = tiles.children[index] ?? tiles.appendChild(element("button", ""));
    tile.textContent = rank.rank;
    tile.title = `${rank.name}: ${doing(rank)}`;
    tile.className = !rank.answered ? "absent" : rank.rank === straggler ? "slow" : rank.call ? "waiting" : "running";
    tile.style.setProperty("--waited", `${100 * rank.waitedSeconds / (rank.runSeconds || 1)}%`);
    tile.setAttribute("aria-pressed", rank.name === chosen);
    tile.onclick = () => {
      chosen = chosen === rank.name ? null : rank.name;
      refresh();
    };
  });
}

function drawChosen() {
  const rank = ranks.find(each => each.name === chosen);
  show("chosen", rank?.name ?? "Choose a rank to see its stack");
  show("facts", rank && (rank.answered ? `${rank.host}, pid ${rank.pid}: ` : "") + doing(rank));
  show("stack", rank?.threads.map(thread => [`"${thread.name}"`, ...thread.frames].join("\n  at ")).join("\n\n"));
}

function drawTraffic() {
  const canvas = byId("traffic");
  canvas.width = canvas.height = Math.max(1, ranks.length);
  const most = ranks.reduce((max, rank) => Math.max(max, ...Object.values(rank.bytesSentTo)), 1);
  const pen = canvas.getContext("2d");
  pen.fillStyle = "#2f74d0";
  ranks.forEach((from, row) => ranks.forEach((to, column) => {
    const bytes = from.bytesSentTo[to.rank];
    if (bytes) {
      pen.globalAlpha = 0.12 + 0.88 * Math.sqrt(bytes / most);
      pen.fillRect(column, row, 1, 1);
    }
  }));
  canvas.onpointermove = event => {
    const from = ranks[Math.floor(event.offsetY / canvas.clientHeight * ranks.length)];
    const to = ranks[Math.floor(event.offsetX / canvas.clientWidth * ranks.length)];
    if (from && to) show("cell", `From ${from.name} to ${to.name}: ${size(from.bytesSentTo[to.rank] ?? 0)}`);
  };
}

function drawTable() {
  const worst = ranks.toSorted((a, b) => a.answered - b.answered || b.delayedOthersSeconds - a.delayedOthersSeconds);
  byId("table").replaceChildren(...worst.slice(0, TABLE_ROWS).map(rank => {
    const row = element("tr", "");
    const figures = [rank.host, rank.calls, size(rank.bytesSent), size(rank.bytesReceived),
      time(rank.waitedSeconds), time(rank.delayedOthersSeconds)];
    row.append(...[rank.name, ...figures.map(text => rank.answered ? text : ""), doing(rank)].map(text => element("td", text)));
    return row;
  }));
}

function drawQuorum(managed) {
  byId("managed").hidden = !managed;
  if (!managed) return;
  const inQuorum = managed.members.filter(member => member.inQuorum).length;
  show("quorum", `Step ${managed.step}, with ${inQuorum} of ${managed.members.length} members in the quorum.`
    + (managed.waitingFor && ` Waiting for ${managed.waitingFor}.`));
  byId("history").replaceChildren(...managed.history.toReversed().map(change =>
    element("li", `${time(change.secondsAgo)} ago: ${change.text}`, change.failure ? "failure" : "")));
}

function draw(status) {
  ranks = status.ranks;
  document.title = status.job;
  show("job", status.job);
  show("state", ranks.length ? `Running, with ${ranks.length} ranks` : "Running; no rank is in a job of several now");
  show("deadlock", status.deadlock);
  const slow = ranks.find(rank => rank.rank === status.straggler);
  show("straggler", slow && `The straggler is ${slow.name} on ${slow.host}: `
    + `the others have waited ${time(slow.delayedOthersSeconds)} longer than it has.`);
  drawRanks(status.straggler);
  drawChosen();
  drawTraffic();
  drawTable();
  drawQuorum(status.managed);
}

/** Returns whether the job may still be running. */
async function refresh() {
  let status;
  try {
    const answer = await fetch(`status.json?token=${encodeURIComponent(token)}${chosen === null ? "" : "&stacks"}`);
    status = await answer.json();
  } catch {
    status = {lost: true};
  }
  document.body.classList.toggle("ended", !status.ranks);
  if (status.ranks) draw(status);
  else show("state", status.ended ?? "The job has ended, or cannot be reached");
  return !status.ended;
}

(async () => {
  while (await refresh()) await new Promise(resolve => setTimeout(resolve, PERIOD_MS));
})();
