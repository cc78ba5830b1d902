apiVersion: samovar.dev/v1alpha1
kind: EtlRepository
metadata:
  name: etl
spec:
  git:
    # Your repository: one that holds this example's folder at its root.
    url: https://git.example.com/data/etl.git
    ref: main
    path: etl
    secretRef: { name: etl-git }
