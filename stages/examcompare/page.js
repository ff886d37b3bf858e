
const flips = data("flips");
const toneOf = (f) => ({ better_a: "only-a", better_b: "only-b" })[f.flip] ?? "incomparable";
const sides = new Map([["only-a", "A better"], ["only-b", "B better"], ["incomparable", "Left out"]]);

list({
  id: "flips", noun: ["scenario", "scenarios"], hint: "name or label",
  items: () => flips,
  key: (f) => `${f.id} in ${f.pair}`,
  facets: [
    { name: "show", label: "Flip", chips: true, of: toneOf, choices: [...sides] },
    { name: "pair", label: "Pair", of: (f) => f.pair },
    { name: "category", label: "Category", of: (f) => f.category },
    { name: "expected", label: "Expected", of: (f) => f.expected },
  ],
  line: (f) => ({
    tone: toneOf(f), tag: sides.get(toneOf(f)), title: f.id, aside: f.category,
    note: joined(...f.sides.map((side) => `${side.title}: ${side.text}`), toneOf(f) === "incomparable" && f.words),
  }),
  detail: (f) => [["Expected", f.expected], ["Evidence", f.sides]],
});
