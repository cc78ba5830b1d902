# Fill these in, and encrypt the file (with SOPS, for one) before it goes into Git.
apiVersion: v1
kind: Secret
metadata:
  name: etl-git
stringData:
  username: reader
  password: CHANGE_ME
---
apiVersion: v1
kind: Secret
metadata:
  name: warehouse
stringData:
  url: postgres://etl:CHANGE_ME@db.dev.example.com/warehouse
