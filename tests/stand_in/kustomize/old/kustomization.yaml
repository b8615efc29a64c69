namePrefix: old-
resources: [../base]
