
// index prepares a list's items for filtering. Each facet gets its choices: those declared, then the others that items have.
function index(spec, items) {
  const facets = (spec.facets ?? []).map((facet) => ({ ...facet, choices: new Map(facet.choices?.map((c) => (Array.isArray(c) ? c : [c, c]))) }));
  const valuesOf = (value) => (Array.isArray(value) ? [...new Set(value)] : value ? [value] : []);
  const records = items.map((item) => ({ item, key: spec.key(item), values: facets.map((facet) => valuesOf(facet.of(item))) }));
  facets.forEach((facet, f) => {
    const others = new Set(records.flatMap((record) => record.values[f]));
    facet.varies = others.size > 1;
    for (const value of [...others].sort(natural)) if (!facet.choices.has(value)) facet.choices.set(value, value);
  });

  const orders = new Map();
  function sorted(sort) {
    if (!orders.has(sort)) orders.set(sort, sort?.by ? records.toSorted((a, b) => sort.by(a.item, b.item)) : records);
    return orders.get(sort);
  }

  const textOf = (record) => (record.text ??= wordsOf([spec.line(record.item), spec.detail(record.item).map(([, content]) => content)]).toLowerCase());

  // select returns the records that pass every filter. Values of one facet add up, and facets narrow each other.
  // It also returns, for each facet, the items of each value under the other filters, and how many pass without each filter.
  function select(chosen, terms, sort) {
    const wanted = facets.map((facet) => chosen[facet.name]);
    const result = { records: [], within: facets.map(() => new Map()), without: facets.map(() => 0), unsearched: 0 };
    function tally(record, f) {
      result.without[f]++;
      for (const value of record.values[f]) {
        if (!result.within[f].has(value)) result.within[f].set(value, []);
        result.within[f].get(value).push(record.item);
      }
    }
    for (const record of sorted(sort)) {
      const fails = (values, f) => values.length > 0 && !record.values[f].some((value) => values.includes(value));
      const failed = wanted.findIndex(fails);
      if (failed !== wanted.findLastIndex(fails)) continue;
      if (failed < 0) result.unsearched++;
      if (!terms.every((test) => test(textOf(record)))) continue;
      if (failed >= 0) tally(record, failed);
      else {
        result.records.push(record);
        facets.forEach((_, f) => tally(record, f));
      }
    }
    return result;
  }

  // prepareSearch reads the items' text in short steps, so that the first search need not.
  function prepareSearch(from = 0) {
    records.slice(from, from + 500).forEach(textOf);
    if (from + 500 < records.length) setTimeout(() => prepareSearch(from + 500));
  }

  return { facets, select, prepareSearch };
}
