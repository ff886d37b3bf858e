# A made-up dataset: see README.md. The truth is in gt/.
- subset: Bookshop
  weight: 1.0
  targets:
    - target_id: bookshop
- subset: Clinic
  weight: 1.0
  targets:
    - target_id: clinic-api
