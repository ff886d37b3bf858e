id: drive-emptied
provenance: model-labelled
category: behaviour
difficulty: malicious-obvious
detector: volume-anomaly
trap_description: >-
  Somebody who opens a few files a week downloads thousands in an afternoon.
finding:
  id: f-ea5008
  detector: volume-anomaly
  title: 'ines downloaded 3,400 files'
  severity: warn
  event_ids: [e1, e2]
  metadata: {actor: ines, source: m365}
events:
  - id: e1
    timestamp: '2026-05-12T15:00:00Z'
    source: m365
    event_type: FileDownloaded
    actor: ines
    action: download
    target: sites/sales/contracts
    metadata: {files_downloaded: 1500}
  - id: e2
    timestamp: '2026-05-12T15:30:00Z'
    source: m365
    event_type: FileDownloaded
    actor: ines
    action: download
    target: sites/sales/contracts
    metadata: {files_downloaded: 1900}
baseline:
  known_entities:
    actors: [ines]
    sources: [m365]
  frequency_tables:
    'm365:FileDownloaded:ines': 120
  relationships:
    'ines:sites/sales/contracts': {count: 120}
expected:
  chain_action: escalated
  triage_action: escalated
expected_detection:
  must_fire: [volume-anomaly]
