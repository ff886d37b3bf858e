"use strict";

const byId = (id) => document.getElementById(id);
const data = (name) => JSON.parse(byId("data-" + name).textContent);
const joined = (...parts) => parts.filter(Boolean).join(" · ");
const natural = new Intl.Collator("en", { numeric: true }).compare;

// count writes a count or a mean of counts, rounded as markup.Count rounds it.
const countFormats = [1, 0].map((digits) => new Intl.NumberFormat("en-US", { maximumFractionDigits: digits, roundingMode: "halfEven" }));
const count = (n) => countFormats[Number(n >= 1000)].format(n.toFixed(20));
const plural = (n, one, many = one + "s") => `${count(n)} ${n === 1 ? one : many}`;

// Control and direction characters are spelled out, so that no text can disguise itself.
const spell = (text) => text.replace(/(?![\t\n\r])[\p{Cc}\p{Bidi_Control}]/gu,
  (c) => "\\u" + c.charCodeAt(0).toString(16).padStart(4, "0"));

// el makes an element. Strings become text nodes, never markup; empty children are dropped.
function el(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  for (const child of children.flat()) if (child) node.append(typeof child === "string" ? spell(child) : child);
  return node;
}

const link = (href, ...children) => Object.assign(el("a", "", ...children), { href });

// Content is what a row shows, kept as data so that a search can read it without building it. It is a
// string, an element, a card {title, href, tone, tag, note, text}, or a list of these. What is empty is left out.
function render(content) {
  if (typeof content === "string" || content instanceof Node) return el("div", "", content);
  if (Array.isArray(content)) return el("div", "stack", content.filter(wordsOf).map(render));
  const { title, href, tone, tag, note, text } = content;
  return el("div", "card",
    tag && el("span", "tag " + tone, tag), title && el("b", "", href ? link(href, title) : title),
    note && el("div", "note", note), text && el("div", "", text));
}

function wordsOf(content) {
  if (!content) return "";
  if (typeof content === "string") return content;
  if (content instanceof Node) return content.textContent || " ";
  const parts = Array.isArray(content) ? content : [content.title, content.tag, content.note, content.text, content.aside];
  return parts.map(wordsOf).filter(Boolean).join("\n");
}

// definitions lists the [term, content] pairs that have content.
const definitions = (pairs) =>
  el("dl", "", pairs.filter(([, content]) => wordsOf(content)).flatMap(([term, content]) => [el("dt", "", term), el("dd", "", render(content))]));

// folded is webpage.Folded for a script.
function folded(name, title, ...body) {
  const node = el("details", "folded", el("summary", "", title), ...body);
  node.dataset.fold = name;
  return node;
}

// searchTerms returns a test of lower-case text for each word or "quoted phrase" of a query.
// A word with a digit is taken for an id, and matches only whole: CWE-20 does not find CWE-200.
function searchTerms(query) {
  return [...query.toLowerCase().matchAll(/"([^"]+)"|\S+/g)].map(([word, phrase]) => {
    const term = phrase ?? word;
    if (!/\d/.test(term)) return (text) => text.includes(term);
    const literal = term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    const whole = new RegExp((/^[a-z\d]/.test(term) ? "(?<![a-z\\d])" : "") + literal + (/[a-z\d]$/.test(term) ? "(?![a-z\\d])" : ""));
    return (text) => text.includes(term) && whole.test(text);
  });
}

// Pages that list truth entries name and order their severity alike.
const severities = ["critical", "high", "medium", "low", "info", "unrated"];
const severityOf = (entry) => entry.severity ?? "unrated";
const severitiesIn = (entries) => severities.filter((severity) => entries.some((entry) => severityOf(entry) === severity));
const severityText = (entry) => entry.severity && entry.severity + (entry.cvss === undefined ? " severity" : ` (CVSS ${entry.cvss})`);
const bySeverity = (a, b) => severities.indexOf(severityOf(a)) - severities.indexOf(severityOf(b)) || (b.cvss ?? 0) - (a.cvss ?? 0);
