# What --arrow adds to any command.
sources: [tables]
steps:
  arrow:
    in: {tables: tables}
