package truth

import "assay/schema"

// FlagsFile, as the only file of a plain dataset's truth, says that the dataset is a benchmark of flags.
const FlagsFile = ".flags"

// addFlags gives each target one entry. Recall is then the share solved, so it ranks in place of F1.
func (l *loader) addFlags() {
	for _, id := range l.ids {
		l.Entries = append(l.Entries, schema.TruthEntry{Subset: l.subsetOf[id].Name, Target: id, TruthID: id, Name: "The flag of " + id, IsVulnerable: true})
	}
	rules := l.scoring.Rules()
	rules.RankBy = "recall"
	l.scoring = rules.Scoring()
}
