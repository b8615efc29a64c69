# -- How many pods serve the shop.
replicaCount: 1

image:
  repository: example.com/shop
  # -- Pulled when the pod starts.
  pullPolicy: IfNotPresent

# -- Settings of the shop, which it reads as one file.
settings:
  currency: EUR
  discount: none

## The names under which the shop is reached.
hosts: []
  # - name: shop.example.com

tolerations: []

# Keys that no language takes as a name.
odd-key:
  class: a
  str: b
  log.level: c

cache:
  enabled: false
