// Package command is the part of each command that is above the stages: it finds the user's files, builds a
// request for the engine, and acts on the result.
//
// It may import cli, engine, exam, formats, input, model, render, scoring, stats, sys and versus.
package command
