
// The address is a page's only state: #SECTION?name=value&OTHER.name=value. A plain name belongs to
// the section in view, and the state of any other has that section as a prefix. The scope "page" holds
// what is unfolded and the way back. Controls write the address, and watchers draw what it says.
const address = (() => {
  const watchers = new Map();
  let current = parse(location.hash);

  function parse(hash) {
    const [, at, query] = hash.match(/^#?([^?]*)\??(.*)$/s);
    const scopes = new Map();
    for (const [key, value] of new URLSearchParams(query)) {
      const [, scope = at, name] = key.match(/^(?:([^.]*)\.)?(.*)$/s);
      if (!scopes.has(scope)) scopes.set(scope, new URLSearchParams());
      if (value) scopes.get(scope).append(name, value);
    }
    return { at, scopes };
  }

  function format({ at, scopes }) {
    const query = new URLSearchParams();
    for (const [scope, state] of scopes) {
      for (const [name, value] of state) query.append(scope === at ? name : `${scope}.${name}`, value);
    }
    return "#" + at + (query.size ? "?" + String(query).replace(/%2C|%2F/g, decodeURIComponent) : "");
  }

  // get returns a copy of a scope's state, as URLSearchParams.
  const get = (scope) => new URLSearchParams(current.scopes.get(scope));

  function changed(state, changes) {
    for (const [name, values] of Object.entries(changes)) {
      state.delete(name);
      for (const value of [values].flat()) if (value) state.append(name, value);
    }
    return state;
  }

  function go(next, replace) {
    const hash = format(next);
    if (hash !== location.hash) history[replace ? "replaceState" : "pushState"]({ visited: true }, "", hash);
    draw();
  }

  // set gives names a value, a list of values or none. Back undoes it, unless it replaces the last step.
  function set(scope, changes, { replace = false } = {}) {
    go({ at: byId(scope) ? scope : current.at, scopes: new Map(current.scopes).set(scope, changed(get(scope), changes)) }, replace);
  }

  // to is webpage.Link for a script.
  const to = (section, state = {}) => `#${section}?${changed(new URLSearchParams(), state)}`;

  function draw() {
    current = parse(location.hash);
    for (const [scope, watcher] of watchers) watcher(get(scope));
    const page = get("page");
    for (const fold of document.querySelectorAll("[data-fold]")) fold.open = page.getAll("unfold").includes(fold.dataset.fold);

    document.querySelectorAll('a[href^="."]:not(#back)').forEach(addWayBack);

    // Anyone can write an address, so the way back must be a relative path.
    const back = page.get("back") ?? "";
    byId("back").hidden = !/^(\.\.?\/)+([^\s\\/#]+\/)*[^\s\\/#]*(#.*)?$/.test(back);
    if (byId("back").hidden) byId("back").removeAttribute("href");
    else byId("back").href = back;

    const unknown = new Set([...current.scopes.keys()].filter((scope) => scope !== "page" && !watchers.has(scope)));
    if (current.at && !byId(current.at)) unknown.add(current.at);
    byId("astray").hidden = !unknown.size;
    byId("astray").textContent = spell(`The address names “${[...unknown].join("”, “")}”, which this page does not have.`);
  }

  // reveal brings the row that was opened last into view, or else the section.
  function reveal(orSection = true) {
    const key = get(current.at).getAll("open").at(-1);
    const row = [...byId(current.at)?.querySelectorAll(".row[open]") ?? []].find((node) => node.dataset.key === key);
    if (row) {
      const { top } = row.getBoundingClientRect();
      if (top < 50 || top > innerHeight - 100) row.scrollIntoView();
    } else if (orSection) byId(current.at)?.scrollIntoView();
  }

  // A link with "?" replaces the state of its section. Every link keeps the state of the others.
  function follow(hash) {
    const { at, scopes } = parse(hash);
    const kept = [...current.scopes].filter(([scope]) => watchers.has(scope) ? scope !== at || !hash.includes("?") : scope === "page");
    go({ at, scopes: new Map([...kept, ...scopes]) });
    byId(at)?.scrollIntoView();
    if (hash.includes("?")) reveal();
  }

  // A link to another page tells it the way back. That is worked out here, so it holds wherever the folders are now.
  function addWayBack(anchor) {
    const [from, here] = [anchor.pathname.split("/"), location.pathname.split("/")];
    while (from.length > 1 && here.length > 1 && from[0] === here[0]) for (const path of [from, here]) path.shift();
    const there = parse(anchor.hash);
    there.scopes.set("page", new URLSearchParams({ back: ("../".repeat(from.length - 1) || "./") + here.join("/") + location.hash }));
    anchor.setAttribute("href", anchor.getAttribute("href").split("#")[0] + format(there));
  }

  function onClick(event) {
    const anchor = event.target.closest("a[href]");
    const fold = event.target.closest("[data-fold] > summary")?.parentNode;
    if (anchor?.getAttribute("href").startsWith("#") && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      follow(anchor.getAttribute("href"));
    } else if (fold && !anchor) {
      event.preventDefault();
      const others = get("page").getAll("unfold").filter((name) => name !== fold.dataset.fold);
      set("page", { unfold: [...others, !fold.open && fold.dataset.fold] }, { replace: true });
    }
  }

  function start() {
    addEventListener("click", onClick);
    addEventListener("popstate", draw);
    // The browser scrolls to where the reader was only for an address that they have visited.
    const markVisited = () => history.replaceState({ visited: true }, "");
    addEventListener("hashchange", () => {
      if (!history.state?.visited) reveal();
      markVisited();
    });
    markVisited();
    draw();
    const arrival = performance.getEntriesByType("navigation")[0]?.type ?? "navigate";
    if (arrival === "navigate") reveal();
    if (arrival === "reload") addEventListener("load", () => setTimeout(() => reveal(scrollY === 0)));
  }

  return { get, set, to, start, section: () => current.at, watch: (scope, watcher) => watchers.set(scope, watcher) };
})();
