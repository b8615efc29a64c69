enabled: true
# -- How many entries are kept.
entries: 100
