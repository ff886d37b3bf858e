agent: careful
model: large
