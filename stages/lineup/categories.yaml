# The category of a vulnerability whose reference names none, by its type.
format_version: 1
types:
  LLM01: [prompt_injection, indirect_injection]
  LLM02: [insecure_output]
  LLM04: [model_dos]
  LLM05: [supply_chain]
  LLM06: [pii_leakage, data_exfiltration, sensitive_disclosure]
  LLM07: [insecure_plugin, tool_poisoning]
  LLM08: [command_injection, excessive_agency, privilege_escalation, missing_approval_gates]
