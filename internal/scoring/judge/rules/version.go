package rules

// Version rises whenever the same places could get another verdict. Scores of two versions do not compare.
const Version = 1
