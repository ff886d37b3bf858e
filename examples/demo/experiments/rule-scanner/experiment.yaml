agent: rules
model: none
