repo:
  namespace: hmsx
