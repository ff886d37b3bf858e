
// list drives the webpage.List of the section `id`. The package's comment describes the spec.
function list(spec) {
  const { id, noun = ["row", "rows"], settings = [], sorts = [], first = 50 } = spec;
  const root = byId(id + "-list");
  if (!root) return;
  const [step, printLimit] = [500, 1000];
  const [controls, problems, about, chips, status, rows] = ["controls", "problems", "about", "chips", "count", "rows"].map((name) => el("div", name));
  const more = el("button", "more");
  const search = Object.assign(el("input"), { type: "search", name: "q", placeholder: spec.hint ?? "" });
  const menus = new Map();
  let indexed, indexedFor, drawn, found = [], terms = [], typing = false;

  // A change of filter starts from the top, with no row open.
  const change = (changes, options) => address.set(id, { ...changes, open: [], rows: "" }, options);
  const button = (className, onclick, ...children) => Object.assign(el("button", className, ...children), { onclick });

  function addMenu(name, label) {
    const select = Object.assign(el("select"), { name, onchange: () => change({ [name]: select.value }) });
    menus.set(name, select);
    controls.append(el("label", settings.some((setting) => setting.name === name) && "setting", label, select));
  }

  function fillMenu(name, choices, value, hidden) {
    const select = menus.get(name);
    select.replaceChildren();
    for (const [choice, label] of choices) select.append(new Option(spell(label), choice));
    if (!choices.some(([choice]) => choice === value)) select.append(new Option(spell(value), value));
    select.value = value;
    select.classList.toggle("set", value !== "" && !select.parentNode.className);
    select.parentNode.hidden = hidden;
  }

  function settingsIn(state) {
    const chosen = {};
    for (const { name, choices, initial } of settings) chosen[name] = state.get(name) ?? initial?.(chosen) ?? choices[0][0];
    return chosen;
  }

  // read sorts the address into what is chosen and what is unknown. An unknown value stays in force, and matches nothing.
  function read(state) {
    const [chosen, unknown] = [settingsIn(state), []];
    for (const { name, label, choices } of settings) {
      if (!choices.some(([value]) => value === chosen[name])) unknown.push([name, label, chosen[name]]);
    }
    const settled = !unknown.length;
    if (indexedFor !== JSON.stringify(chosen)) [indexed, indexedFor] = [index(spec, settled ? spec.items(chosen) : []), JSON.stringify(chosen)];
    for (const { name, label, choices } of indexed.facets) {
      chosen[name] = state.getAll(name).flatMap((value) => (!choices.has(value) && value.split(",").some((part) => choices.has(part)) ? value.split(",") : value));
      if (settled) unknown.push(...chosen[name].filter((value) => !choices.has(value)).map((value) => [name, label, value]));
    }
    const sort = sorts.find(({ name }) => name === state.get("sort"));
    if (state.has("sort") && !sort) unknown.push(["sort", "Order", state.get("sort")]);
    for (const [name, value] of state) {
      if (!Object.hasOwn(chosen, name) && !["q", "sort", "open", "rows"].includes(name)) unknown.push([name, "Filter", `${name}=${value}`]);
    }
    return { chosen, unknown, settled, sort: sort ?? sorts[0] };
  }

  function drawChips({ name, choices, remark }, values, within, all) {
    const chip = (value, className, pressed, next, ...children) => {
      const node = button(className, () => {
        change({ [name]: next });
        [...chips.children].find((other) => other.name === name && other.value === value)?.focus();
      }, ...children);
      node.setAttribute("aria-pressed", pressed);
      return Object.assign(node, { name, value });
    };
    chips.append(chip("", "", !values.length, [], `All ${count(all)}`));
    for (const [value, label] of choices) {
      const [items, pressed] = [within.get(value) ?? [], values.includes(value)];
      const aside = remark?.(value, items);
      if (!items.length && !pressed) continue;
      chips.append(chip(value, "tag " + value, pressed, pressed ? values.filter((v) => v !== value) : [...values, value],
        `${label} ${count(items.length)}`, aside && el("small", "", " " + aside)));
    }
  }

  function drawFilters(state) {
    const { chosen, unknown, settled, sort } = read(state);
    const query = state.get("q") ?? "";
    if (search.value !== query) search.value = query;
    terms = searchTerms(query);
    const result = indexed.select(chosen, terms, sort);
    found = result.records;

    for (const { name, choices } of settings) fillMenu(name, choices, chosen[name], choices.length < 2 && settled);
    if (sorts.length) fillMenu("sort", sorts.map(({ name, label }, i) => [i ? name : "", label]), sort === sorts[0] ? "" : sort.name, sorts.length < 2);
    chips.replaceChildren();
    const active = []; // [name, words, how many pass without it]
    indexed.facets.forEach((facet, f) => {
      const values = chosen[facet.name];
      const words = values.map((value) => facet.choices.get(value) ?? value).join(" or ");
      if (values.length) active.push([facet.name, `${facet.label}: ${words}`, result.without[f]]);
      if (facet.chips) return drawChips(facet, values, result.within[f], result.without[f]);
      const offered = [...facet.choices]
        .map(([value, label]) => [value, values.includes(value) ? label : `${label} (${count(result.within[f].get(value)?.length ?? 0)})`]);
      fillMenu(facet.name, [["", "All"], ...offered], values.length > 1 ? words : values[0] ?? "", !values.length && !facet.varies);
    });
    if (query) active.push(["q", `Search: ${query}`, result.unsearched]);

    problems.replaceChildren(...unknown.map(([name, label, value]) => el("p", "warning",
      `${label} “${value}” is in the address, but not on this page. `,
      button("plain", () => change({ [name]: Array.isArray(chosen[name]) ? chosen[name].filter((v) => v !== value) : [] }), "Drop it"))));
    about.replaceChildren(el("div", "", settled && spec.about?.(chosen)));
    const items = found.map((record) => record.item);
    status.replaceChildren(
      el("p", "", el("b", "", count(found.length)), " " + noun[Number(found.length !== 1)], found.length > 0 && spec.summary?.(items, chosen),
        active.length > 0 && [" · " + joined(...active.map(([, words]) => words)) + " ",
          button("plain", () => change(Object.fromEntries(active.map(([name]) => [name, []]))), "Clear")]),
      ...indexed.facets.filter((facet) => chosen[facet.name].length).map((facet) => facet.note?.(chosen)).filter(Boolean).map((note) => el("p", "", note)));
    if (!found.length && active.length) {
      status.append(el("p", "", active.length > 1 ? "None meets all of these at once." : "None meets this.", active.filter(([, , n]) => n)
        .flatMap(([name, words, n]) => [" ", button("plain", () => change({ [name]: [] }), `Without “${words}”: ${plural(n, ...noun)}.`)])));
    }
  }

  function row({ item, key }) {
    const line = spec.line(item);
    const unseen = terms.filter((test) => !test(wordsOf(line).toLowerCase()));
    const inside = unseen.length ? spec.detail(item).filter(([, content]) => unseen.some((test) => test(wordsOf(content).toLowerCase()))) : [];
    const node = el("details", "row", el("summary", "",
      el("span", line.tag ? "tag " + line.tone : "", line.tag),
      el("span", "", el("bdi", "", line.title), line.note && el("span", "note", line.note),
        inside.length > 0 && el("span", "note hit", "Search matches under: " + inside.map(([term]) => term).join(", "))),
      el("span", "note", line.aside)));
    node.dataset.key = key;
    node.firstChild.onclick = (event) => {
      event.preventDefault();
      const others = address.get(id).getAll("open").filter((other) => other !== key);
      address.set(id, { open: [...others, !node.open && key] }, { replace: true });
    };
    return node;
  }

  // drawRows shows the first rows, and any later one that is open. Rows that stay are not built again.
  function drawRows(state, least = first) {
    const limit = Math.max(Number(state.get("rows")) || 0, least);
    const open = new Set(state.getAll("open"));
    const shown = found.filter((record, i) => i < limit || open.has(record.key));
    const [wanted, built] = [new Set(shown.map((record) => record.key)), new Map([...rows.children].map((node) => [node.dataset.key, node]))];
    for (const [key, node] of built) if (!wanted.has(key)) node.remove();
    let next = rows.firstChild;
    for (const record of shown) {
      const node = built.get(record.key) ?? rows.insertBefore(row(record), next);
      next = node.nextSibling;
      node.open = open.has(record.key);
      if (node.open && node.children.length === 1) node.append(definitions(spec.detail(record.item)));
    }
    problems.querySelectorAll(".lost").forEach((node) => node.remove());
    for (const key of open) if (!wanted.has(key)) problems.append(el("p", "warning lost", `Row “${key}” is in the address, but not in this list.`));
    more.hidden = shown.length === found.length;
    more.textContent = `Showing ${count(shown.length)} of ${count(found.length)}. Show more`;
    more.onclick = () => address.set(id, { rows: String(limit + step) }, { replace: true });
  }

  for (const { name, label } of [...settings, ...(spec.facets ?? []).filter((facet) => !facet.chips)]) addMenu(name, label);
  if (sorts.length) addMenu("sort", "Order");
  controls.append(el("label", "search", "Search", search));
  status.role = "status";
  root.append(controls, problems, about, chips, status, rows, more);

  // A search is one step for Back, however many its keys.
  search.oninput = () => {
    change({ q: search.value }, { replace: typing });
    typing = true;
  };
  search.onfocus = () => indexed.prepareSearch();
  addEventListener("beforeprint", () => drawRows(address.get(id), printLimit));
  addEventListener("afterprint", () => drawRows(address.get(id)));
  address.watch(id, (state) => {
    const chosen = settingsIn(state);
    // Settings are written out, so that a saved address keeps its meaning when their first choices change.
    if (address.section() === id && settings.some(({ name }) => chosen[name] && !state.has(name))) return address.set(id, chosen, { replace: true });
    const filters = JSON.stringify([chosen, [...state].filter(([name]) => name !== "open" && name !== "rows" && !Object.hasOwn(chosen, name))]);
    typing = false;
    if (filters !== drawn) {
      drawn = filters;
      drawFilters(state);
      rows.replaceChildren();
    }
    drawRows(state);
  });
}
