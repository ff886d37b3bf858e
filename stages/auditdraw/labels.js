
const findings = data("findings");
const entries = data("entries");

// labels holds each finding's chosen ids: [] for none, and undefined until it is labelled. Each is stored
// under a key of its own, so that two tabs lose nothing and a larger sample starts with the smaller one's.
const labels = (() => {
  const unstored = new Map();
  const keyOf = (finding) => "assay-audit-1:" + finding.key;

  function get(finding) {
    if (unstored.has(finding)) return unstored.get(finding);
    try {
      return JSON.parse(localStorage.getItem(keyOf(finding))) ?? undefined;
    } catch {
      return undefined;
    }
  }

  function set(finding, ids) {
    try {
      if (ids) localStorage.setItem(keyOf(finding), JSON.stringify(ids));
      else localStorage.removeItem(keyOf(finding));
      unstored.delete(finding);
    } catch {
      unstored.set(finding, ids);
    }
  }

  function save() {
    const lines = findings.map((f) => `  ${JSON.stringify(f.uuid)}: ${JSON.stringify({ selected_gt_ids: get(f) ?? [], finished: !!get(f) })}`);
    const file = new Blob([`{\n${lines.join(",\n")}\n}\n`], { type: "application/json" });
    Object.assign(link(URL.createObjectURL(file)), { download: "annotations.json" }).click();
  }

  // load takes a saved file's labels for the findings that have none, and returns how many it took.
  function load(text) {
    const saved = new Map(Object.entries(JSON.parse(text)));
    const fits = (f, label) => label?.finished !== false && label?.selected_gt_ids?.every?.((id) => f.entries.some((e) => entries[e].id === String(id)));
    const taken = findings.filter((f) => !get(f) && fits(f, saved.get(f.uuid)));
    for (const f of taken) set(f, saved.get(f.uuid).selected_gt_ids.map(String));
    return taken.length;
  }

  addEventListener("beforeunload", (event) => unstored.size && event.preventDefault());
  return { get, set, save, load, atRisk: () => unstored.size > 0, done: () => findings.filter(get).length };
})();
