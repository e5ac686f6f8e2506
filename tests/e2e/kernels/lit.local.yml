timeout: 900
tools:
  ocloc: {feature: true}
