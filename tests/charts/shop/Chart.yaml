apiVersion: v2
name: web-shop
version: 1.2.0
description: A made-up chart for the tests.
dependencies:
  - name: cache
    version: 0.1.0
    condition: cache.enabled
