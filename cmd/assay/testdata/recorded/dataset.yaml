# Made up and model-labelled: a small experiment as EthiBench leaves it, with two replicates.
- subset: Shop
  weight: 3
  targets:
    - target_id: shop
- subset: Blog
  targets:
    - target_id: blog
