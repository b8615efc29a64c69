namePrefix: new-
resources: [../base]
