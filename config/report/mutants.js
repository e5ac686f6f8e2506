// The view of `gpulit mutate`: each file's score, and its source with the survivors beside it.
// A survivor is its line, its operator, and the code before and after the change.

function scoreOf(counts) {
  return counts.score === undefined ? "no score" : `${counts.score.toFixed(1)}%`;
}

function toneOfScore(counts) {
  if (counts.score === undefined) return "idle";
  return counts.survived ? "doubt" : "good";
}

function describeSurvivor([, operator, from, to]) {
  const change = to ? [" became ", element("ins", "", to)] : [" was dropped"];
  return element("div", "", element("del", "", from), ...change, element("small", "", operator));
}

function sourceTable(file) {
  const survivors = new Map();
  for (const survivor of file.survivors) addTo(survivors, survivor[0], survivor);
  const table = element("table");
  file.text.replace(/\r?\n$/, "").split(/\r?\n/).forEach((text, index) => {
    const here = survivors.get(index + 1) ?? [];
    table.append(element("tr", here.length ? "doubt" : "", element("th", "", String(index + 1)),
                         element("td", "", text), element("td", "", ...here.map(describeSurvivor))));
  });
  return table;
}

// A file's source is made when it is first unfolded.
function foldedFile(file, open) {
  const counts = ["killed", "survived", "not-built", "identical"].filter((outcome) => file[outcome])
    .map((outcome) => `${number(file[outcome])} ${outcome.replace("-", " ")}`).join(", ");
  const fold = element("details", "", element("summary", "",
    element("span", `badge ${toneOfScore(file)}`, scoreOf(file)), " ", file.file, element("small", "", counts)));
  fold.ontoggle = () => fold.childElementCount > 1 || fold.append(sourceTable(file));
  fold.open = open;
  if (open) fold.ontoggle();
  return fold;
}

function buildMutants() {
  const OPEN_FILES = 3;
  const { files, unmutated = [], withheld, unchosen } = data.mutation;
  const view = byId("mutants");
  const hint = (text) => view.append(element("p", "hint", text));
  if (withheld) hint(`Not run on a GPU: ${counted(withheld, "mutant")} that could race, leave a buffer or hang.`);
  if (unchosen) hint(`Left out by --max-mutants: ${number(unchosen)}.`);
  if (unmutated.length)
    view.append(foldedList("Tests with no mutants", number(unmutated.length), unmutated, (line) => [line]));
  const weakestFirst = [...files].sort((a, b) => (a.score ?? 101) - (b.score ?? 101));
  weakestFirst.forEach((file, index) => view.append(foldedFile(file, index < OPEN_FILES && file.survived > 0)));
}

function statusOfMutants() {
  const { mutation } = data;
  if (mutation.score === undefined) return ["no mutant counts", "doubt"];
  const status = `${scoreOf(mutation)} of ${counted(mutation.killed + mutation.survived, "mutant")} killed`;
  return data.incomplete.length ? [`${status}, incomplete`, "doubt"] : [status, toneOfScore(mutation)];
}
