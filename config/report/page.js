"use strict";
// The results, and all of the page but the matrix, the timeline and the mutants. Whatever comes from
// the results enters the page through element(), as a text node.

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const number = (count) => count.toLocaleString("en-US");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

// data.verdicts goes from best to worst.
const FIRST_FAILURE = data.verdicts.indexOf("XPASS");
const UNSUPPORTED = data.verdicts.indexOf("UNSUPPORTED");
const SKIPPED = data.verdicts.indexOf("SKIPPED");
const TONES = { PASS: "good", XFAIL: "good", FLAKYPASS: "doubt", FIXED: "doubt", UPDATED: "doubt", SKIPPED: "doubt" };

const columns = new Map(); // one for each kind of device in each named run
const tests = data.tests.map(readTest);

function columnFor(run, kind) {
  const runName = data.runs[run].name ?? "";
  const key = `${runName}\n${kind}`;
  if (!columns.has(key)) columns.set(key, { key, runName, kind });
  return columns.get(key);
}

// Texts are positions in data.strings, and times are milliseconds into the run. `held` is a flat
// list of device, start and end.
function readCell([run, kind, id, verdict, start, elapsed, reason, missing, held, details]) {
  const text = data.strings;
  const column = columnFor(run, text[kind]);
  return { run, column, id: text[id], verdict, start, elapsed, reason: text[reason], missing, held, details };
}

function readTest(row) {
  const test = { name: row[0], cells: row.slice(1).map(readCell), verdict: 0, elapsed: 0 };
  for (const cell of test.cells) {
    test.verdict = Math.max(test.verdict, cell.verdict);
    test.elapsed += cell.elapsed;
  }
  test.hasSkip = test.cells.some((cell) => cell.verdict === UNSUPPORTED);
  test.failsRun = test.cells.some(failsRun);
  return test;
}

function failsRun(cell) {
  return cell.verdict >= FIRST_FAILURE && !cell.details?.excuse;
}

function toneOf({ verdict, details }) {
  if (details?.excuse) return "doubt";
  return verdict >= FIRST_FAILURE ? "bad" : TONES[data.verdicts[verdict]] ?? "idle";
}

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function button(className, label, action) {
  const node = element("button", className, label);
  node.onclick = action;
  return node;
}

function badge(cell) {
  return element("span", `badge ${toneOf(cell)}`, data.verdicts[cell.verdict]);
}

function duration(ms) {
  if (ms < 1000) return `${ms < 10 ? ms.toFixed(1) : Math.round(ms)} ms`;
  return ms < 120000 ? `${(ms / 1000).toFixed(1)} s` : `${(ms / 60000).toFixed(1)} min`;
}

function placeOf(column) {
  return column.runName ? `${column.kind} in ${column.runName}` : column.kind;
}

function reproduceBlock(command) {
  const text = element("pre", "reproduce", command);
  const copy = button("link", "Copy", () => {
    getSelection().selectAllChildren(text);
    copy.textContent = document.execCommand("copy") ? "Copied" : "Selected";
  });
  return [element("p", "hint", copy, "Reproduce"), text];
}

// The figures of mismatches are in the page already, out of sight.
function describeLaunches({ figures, mismatch_count: mismatches, failed_combinations: combinations,
                            failed_combination_count: failed, saved, updated = [], findings = [] }) {
  const hint = (text) => element("p", "hint", text);
  const more = (count, noun) => (count > 0 ? [hint(`${counted(count, noun)} not shown`)] : []);
  const parts = updated.map((file) => hint(`Updated ${file}`));
  if (findings.length) parts.push(element("pre", "findings", findings.join("\n")));
  if (saved) parts.push(hint(`Its buffers are in ${saved}`));
  if (combinations)
    parts.push(hint(`Failed for ${counted(failed, "combination")}`),
               element("div", "combinations", ...combinations.map((each) => element("span", "badge bad", each))),
               ...more(failed - combinations.length, "combination"));
  const drawn = figures ? [...byId(figures).cloneNode(true).children] : [];
  return [...parts, ...drawn, ...more(mismatches - drawn.length, "failed check")];
}

function describeCell(cell) {
  const { output, attempts = [], at, reproduce, warnings = [], excuse, forced } = cell.details ?? {};
  const facts = [cell.id === "host" ? "" : cell.id, cell.elapsed ? duration(cell.elapsed) : ""];
  const parts = [element("h3", "", badge(cell), " ", placeOf(cell.column),
                         element("small", "", facts.filter(Boolean).join(", ")))];
  const notes = [cell.reason, excuse && `Excused by the ${excuse}, so it does not fail the run.`,
                 forced && `Tried anyway: ${forced}.`, ...warnings, at && `Failed at ${at}`];
  for (const note of notes.filter(Boolean)) parts.push(element("p", "hint", note));
  if (reproduce) parts.push(...reproduceBlock(reproduce));
  parts.push(...describeLaunches(cell.details ?? {}));
  attempts.forEach((log, i) => parts.push(element("details", "",
    element("summary", "", `Attempt ${i + 1}, which failed`), element("pre", "", log))));
  if (output) parts.push(element("pre", "output", output));
  return parts;
}

let chosen = null;

function choose(test) {
  chosen = test;
  const detail = byId("detail");
  detail.hidden = !test;
  if (test) {
    const cells = [...test.cells].sort((a, b) => b.verdict - a.verdict);
    detail.replaceChildren(button("link", "Close", () => choose(null)), element("h2", "", test.name),
                           ...cells.flatMap(describeCell));
    detail.scrollTop = 0;
  }
  drawRows();
}

// A folded list that makes its items only when opened, and then a few hundred at a time.
function foldedList(title, note, items, describe) {
  const STEP = 300;
  const list = element("ul");
  const more = button("link", "Show more", () => {
    const from = list.childElementCount;
    list.append(...items.slice(from, from + STEP).map((item) => element("li", "", ...describe(item))));
    more.hidden = list.childElementCount === items.length;
  });
  const fold = element("details", "", element("summary", "", title, element("small", "", note)), list, more);
  fold.ontoggle = () => list.childElementCount || more.onclick();
  return fold;
}

function causesOf(cell) {
  if (cell.verdict === SKIPPED) return ["Should have run, and did not"];
  if (!cell.missing.length) return ["For other reasons than a feature"];
  return cell.missing.map((position) => data.strings[position]).map((feature) =>
    feature.startsWith("!") ? `Unsupported with ${feature.slice(1)}` : `Missing ${feature}`);
}

function addTo(groups, key, item) {
  if (!groups.has(key)) groups.set(key, []);
  groups.get(key).push(item);
}

function buildSkips() {
  const groups = new Map();
  for (const test of tests)
    for (const cell of test.cells)
      if (cell.verdict === UNSUPPORTED || cell.verdict === SKIPPED)
        for (const cause of causesOf(cell)) addTo(groups, cause, { test, cell });
  const describe = ({ test, cell }) => [button("link", test.name, () => choose(test)),
                                        element("small", "", `${placeOf(cell.column)}: ${cell.reason}`)];
  for (const [cause, skips] of [...groups].sort((a, b) => b[1].length - a[1].length)) {
    const places = [...new Set(skips.map(({ cell }) => cell.column))].map(placeOf).join(", ");
    byId("skips").append(foldedList(cause, `${counted(skips.length, "skip")} on ${places}`, skips, describe));
  }
  if (!groups.size) byId("skips").append(element("p", "hint", "Nothing was skipped."));
}

function buildLists() {
  for (const [title, lines] of Object.entries(data.listings).reverse())
    byId("lists").append(foldedList(title, number(lines.length), lines, (line) => [line]));
}

const unbuilt = { skips: buildSkips, timeline: buildTimeline, lists: buildLists, mutants: buildMutants };

function showView(view) {
  for (const tab of byId("tabs").children) {
    tab.setAttribute("aria-pressed", tab.dataset.view === view);
    byId(tab.dataset.view).hidden = tab.dataset.view !== view;
  }
  unbuilt[view]?.();
  delete unbuilt[view];
}

function excusedBy(list) {
  return tests.filter((test) => test.cells.some((cell) => cell.details?.excuse === list)).length;
}

// Only a run in which tests ran, and none failed, is green.
function statusOfRun() {
  const failed = tests.filter((test) => test.failsRun).length;
  const excused = tests.filter((test) => test.verdict >= FIRST_FAILURE && !test.failsRun).length;
  const also = excused ? `, ${number(excused)} excused` : "";
  const modes = new Set(data.runs.map((run) => run.mode));
  if (failed) return [`${number(failed)} failed${also}`, "bad"];
  if (data.incomplete.length) return [`incomplete${also}`, "doubt"];
  if (excused) return [`${counted(excused, "failure")} excused`, "doubt"];
  if (!modes.has("full") && !modes.has("run-only")) return [[...modes].join(", "), "idle"];
  if (!data.anyTried) return ["no test ran", "doubt"];
  const updated = tests.filter((test) => test.cells.some((cell) => cell.details?.updated)).length;
  if (updated) return [`${number(updated)} updated`, "doubt"];
  return data.runs.some((run) => run.with) ? ["passed in part", "doubt"] : ["passed", "good"];
}

function showStatus() {
  const [status, tone] = data.mutation ? statusOfMutants() : statusOfRun();
  byId("status").append(status);
  byId("status").className = tone;
  document.title = `gpulit: ${status}`;

  const began = new Date(1000 * Math.min(...data.runs.map((run) => run.started)));
  const only = data.runs.some((run) => run.failures_only) ? " (failures only)" : "";
  byId("about").append([counted(tests.length, "test") + only,
    data.runs.length > 1 ? `${data.runs.length} runs merged` : data.runs[0].name,
    duration(data.elapsed * 1000), began.toLocaleString()].filter(Boolean).join(" · "));
  for (const why of data.incomplete) byId("remarks").append(element("p", "bad", `Incomplete: ${why}`));
  for (const list of ["baseline", "quarantine"].filter(excusedBy))
    byId("remarks").append(element("p", "doubt", `The ${list} excuses ${counted(excusedBy(list), "failed test")}.`));
  for (const values of new Set(data.runs.filter((run) => run.with).map((run) => run.with.join(","))))
    byId("remarks").append(element("p", "doubt", `Under --with ${values}, other combinations did not run.`));
  for (const notice of data.notices ?? []) byId("remarks").append(element("p", "doubt", notice));
}

function start() {
  data.incomplete ??= [];
  showStatus();
  for (const tab of byId("tabs").children) {
    tab.onclick = () => {
      showView(tab.dataset.view);
      choose(null);
    };
    tab.hidden = { lists: !Object.keys(data.listings).length, mutants: !data.mutation }[tab.dataset.view] ?? false;
  }
  showView("results");
  buildMatrix();
  choose(tests.find((test) => test.failsRun) ?? null);
  if (data.mutation) showView("mutants");
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") choose(null);
    if (event.key !== "/" || event.target === byId("search")) return;
    event.preventDefault();
    showView("results");
    byId("search").focus();
  });
}
