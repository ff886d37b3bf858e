agent: careful
model: small
