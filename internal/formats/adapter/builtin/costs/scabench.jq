# The tokens that a ScaBench report says it used

.token_usage // empty | {input_tokens, output_tokens, total_tokens}
