agent: eager
model: large
