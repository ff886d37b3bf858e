"use strict";

const byId = (id) => document.getElementById(id);
const data = (name) => JSON.parse(byId("data-" + name).textContent);
const count = (n) => n.toLocaleString("en-US");
const joined = (...parts) => parts.filter(Boolean).join(" · ");

// Control and direction characters are spelled out, so that no text can disguise itself.
const spell = (text) => text.replace(/(?![\t\n\r])[\p{Cc}\p{Bidi_Control}]/gu,
  (c) => "\\u" + c.charCodeAt(0).toString(16).padStart(4, "0"));

// el makes an element. Strings become text nodes, never markup; empty children are dropped.
function el(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.flat().filter(Boolean).map((c) => (typeof c === "string" ? spell(c) : c)));
  return node;
}

// definitions lists the [term, content] pairs that have content.
const definitions = (pairs) =>
  el("dl", "", pairs.filter(([, content]) => content).flatMap(([term, content]) => [el("dt", "", term), el("dd", "", content)]));

// explore drives the page's list. Its state lives in the address, as #section?name=value,
// so that any link can set it and the back button undoes it.
//
//   kinds     {tone: label} of the filter buttons; the state's `show` lists the pressed ones
//   menus     {name: [[value, label], ...]}
//   defaults  {name: value}, for menus that do not start at their first choice
//   select    (state) => the items under the menus' choices, each with a `kind`
//   words     (item) => the texts that a search looks in
//   describe  (item) => {title, subtitle, place} for its line
//   detail    (item) => [[term, content], ...] shown on a click
function explore({ section, kinds, menus, defaults = {}, select, words, describe, detail }) {
  const pageSize = 100;
  const printLimit = 1000;
  const control = (name) => byId("controls").querySelector(`[name="${name}"]`);
  const haystacks = new WeakMap();
  let state = {};
  let items = [];

  function matches(item, terms) {
    if (!haystacks.has(item)) haystacks.set(item, words(item).filter(Boolean).join("\n").toLowerCase());
    return terms.every((term) => haystacks.get(item).includes(term));
  }

  function row(item) {
    const { title, subtitle, place } = describe(item);
    const node = el("details", "row", el("summary", "",
      el("span", "tag " + item.kind, kinds[item.kind]),
      el("span", "", el("bdi", "", title), subtitle && el("span", "note", subtitle)),
      el("span", "note", place)));
    node.firstChild.addEventListener("click", () => node.append(definitions(detail(item))), { once: true });
    return node;
  }

  function showUpTo(limit) {
    const rows = byId("rows");
    rows.append(...items.slice(rows.children.length, limit).map(row));
    const shown = rows.children.length;
    const filter = Object.keys(menus).filter((name) => state[name])
      .map((name) => control(name).selectedOptions[0].text);
    byId("count").textContent = joined(
      items.length ? `Showing ${count(shown)} of ${count(items.length)}` : "Nothing matches",
      ...filter, state.q && `search: ${state.q}`);
    byId("more").hidden = shown === items.length;
  }

  function chip(kind, label, n, pressed) {
    const button = el("button", kind && "tag " + kind, `${label} ${count(n)}`);
    button.value = kind;
    button.setAttribute("aria-pressed", pressed);
    button.onclick = () => {
      change({ show: state.show === kind ? "" : kind });
      byId("chips").querySelector(`[value="${kind}"]`)?.focus();
    };
    return button;
  }

  function render() {
    for (const [name, choices] of Object.entries(menus)) {
      const offered = (wanted) => choices.find(([value]) => value === wanted);
      [state[name]] = offered(state[name]) ?? offered(defaults[name]) ?? choices[0];
      control(name).value = state[name];
    }
    const terms = (state.q ?? "").toLowerCase().split(/\s+/).filter(Boolean);
    const found = select(state).filter((item) => !terms.length || matches(item, terms));
    const pressed = state.show ? state.show.split(",") : [];
    byId("chips").replaceChildren(chip("", "All", found.length, !pressed.length));
    for (const [kind, label] of Object.entries(kinds)) {
      const n = found.filter((item) => item.kind === kind).length;
      if (n || state.show === kind) byId("chips").append(chip(kind, label, n, pressed.includes(kind)));
    }
    items = found.filter((item) => !pressed.length || pressed.includes(item.kind));
    byId("rows").replaceChildren();
    showUpTo(pageSize);
  }

  function change(changes) {
    Object.assign(state, changes);
    render();
    history.replaceState(null, "", `#${section}?` + new URLSearchParams(Object.entries(state).filter(([, value]) => value)));
  }

  function follow(hash) {
    if (!hash.startsWith(`#${section}?`)) return false;
    state = Object.fromEntries(new URLSearchParams(hash.slice(section.length + 2)));
    control("q").value = state.q ?? "";
    render();
    return true;
  }

  for (const [name, choices] of Object.entries(menus)) {
    control(name).append(...choices.map(([value, label]) => new Option(spell(label), value)));
    control(name).parentNode.hidden = choices.length < 2;
    control(name).onchange = (event) => change({ [name]: event.target.value });
  }
  control("q").oninput = (event) => change({ q: event.target.value });
  byId("more").onclick = () => showUpTo(byId("rows").children.length + 5 * pageSize);
  addEventListener("beforeprint", () => showUpTo(printLimit));
  addEventListener("hashchange", () => follow(location.hash));
  addEventListener("click", (event) => {
    if (event.target.closest(`a[href^="#${section}?"]`)) setTimeout(() => byId(section).scrollIntoView());
  });
  if (follow(location.hash)) byId(section).scrollIntoView();
  else render();
}
