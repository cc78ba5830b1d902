# Made from operator/api by `npm run generate:api`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: etlrepositories.samovar.dev
spec:
  group: samovar.dev
  scope: Namespaced
  names:
    kind: EtlRepository
    plural: etlrepositories
    singular: etlrepository
    shortNames:
      - etlrepo
    categories:
      - samovar
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].status
        - name: Reason
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].reason
        - name: Commit
          type: string
          jsonPath: .status.current.commit
        - name: Polled
          type: date
          jsonPath: .status.lastPoll.finishedAt
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
        - name: Message
          type: string
          jsonPath: .status.message
          priority: 1
      schema:
        openAPIV3Schema:
          type: object
          description: "A Git repository of Kettle files: polled, checked, and held at its
            last good commit."
          required:
            - spec
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              type: object
              properties:
                git:
                  description: The branch, tag or commit to follow.
                  type: object
                  properties:
                    url:
                      type: string
                      maxLength: 2048
                      pattern: ^((https?|git):\/\/[^@/\s]+(\/\S*)?|ssh:\/\/\S+|\w[-\w.]*@[-\w.]+:\S+)$
                      description: An `https`, `http`, `git` or `ssh` URL, or `user@host:path`. No
                        password in it.
                    ref:
                      description: "A branch, a tag or a full commit id. Default: the default branch."
                      type: string
                      maxLength: 255
                      pattern: ^[^-+\s:][^\s:]*$
                    path:
                      type: string
                      minLength: 1
                      maxLength: 1024
                      description: Take only this folder, as the source tree.
                      x-kubernetes-validations:
                        - rule: "!self.startsWith('/') && !('/' + self + '/').contains('/../')"
                          message: must be a relative path without ..
                    secretRef:
                      type: object
                      properties:
                        name:
                          type: string
                          maxLength: 253
                          pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                          description: Its name, in the same namespace.
                      required:
                        - name
                      description: A Secret with `username` and `password`, and perhaps `ca.crt`; or
                        with `identity` and `known_hosts` for SSH.
                  required:
                    - url
                flux:
                  description: Follow the artifact of a Flux GitRepository instead.
                  type: object
                  properties:
                    name:
                      type: string
                      maxLength: 253
                      pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                      description: The GitRepository, in the same namespace.
                    path:
                      type: string
                      minLength: 1
                      maxLength: 1024
                      description: Take only this folder, as the source tree.
                      x-kubernetes-validations:
                        - rule: "!self.startsWith('/') && !('/' + self + '/').contains('/../')"
                          message: must be a relative path without ..
                  required:
                    - name
                intervalSeconds:
                  type: integer
                  minimum: 1
                  maximum: 315360000
                  description: "The time between polls. Default: 300, or 30 with `flux`."
                suspend:
                  description: Stop polling. Runs keep using the current commit.
                  type: boolean
                check:
                  description: What the check of a commit needs to follow its calls.
                  type: object
                  properties:
                    variables:
                      type: object
                      additionalProperties:
                        type: string
                      description: Variables that the paths of called files hold.
                    pathMappings:
                      type: object
                      additionalProperties:
                        type: string
                      description: As in the EtlJobs that run these files.
                    repositoryRoot:
                      type: string
                      minLength: 1
                      maxLength: 1024
                      description: As in the EtlJobs that run these files.
                      x-kubernetes-validations:
                        - rule: "!self.startsWith('/') && !('/' + self + '/').contains('/../')"
                          message: must be a relative path without ..
                podTemplate:
                  description: Settings of the pods that poll.
                  type: object
                  properties:
                    labels:
                      type: object
                      additionalProperties:
                        type: string
                      description: Further labels.
                    annotations:
                      type: object
                      additionalProperties:
                        type: string
                      description: Further annotations.
                    image:
                      type: string
                      description: An image built on Samovar's, of the operator's release.
                    imagePullPolicy:
                      description: As in a pod.
                      type: string
                      enum:
                        - Always
                        - IfNotPresent
                        - Never
                    imagePullSecrets:
                      description: As in a pod.
                      type: array
                      items:
                        type: object
                        properties:
                          name:
                            type: string
                            maxLength: 253
                            pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                            description: Its name, in the same namespace.
                        required:
                          - name
                        description: A Secret.
                    resources:
                      description: "Of each pod. Default: the chart's `runner.resources`."
                      type: object
                      properties:
                        requests:
                          type: object
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                          description: What the pod is sure to get, such as `cpu` and `memory`.
                        limits:
                          type: object
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                          description: The most that it may use. Sorts spill to stay under `memory`.
                    serviceAccountName:
                      type: string
                      maxLength: 253
                      pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                      description: For cloud identities. Its token is not mounted.
                    env:
                      description: Environment variables.
                      maxItems: 256
                      type: array
                      items:
                        type: object
                        properties:
                          name:
                            type: string
                            description: The variable's name.
                          value:
                            type: string
                            description: Its value.
                          valueFrom:
                            type: object
                            properties:
                              secretKeyRef:
                                type: object
                                properties:
                                  name:
                                    type: string
                                    maxLength: 253
                                    pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                                    description: Its name, in the same namespace.
                                  key:
                                    type: string
                                    maxLength: 253
                                    pattern: ^[-._a-zA-Z0-9]+$
                                    description: The key.
                                required:
                                  - name
                                  - key
                                description: A key of a Secret.
                              configMapKeyRef:
                                type: object
                                properties:
                                  name:
                                    type: string
                                    maxLength: 253
                                    pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                                    description: Its name, in the same namespace.
                                  key:
                                    type: string
                                    maxLength: 253
                                    pattern: ^[-._a-zA-Z0-9]+$
                                    description: The key.
                                required:
                                  - name
                                  - key
                                description: A key of a ConfigMap.
                              fieldRef:
                                type: object
                                properties: {}
                                x-kubernetes-preserve-unknown-fields: true
                                description: A field of the pod.
                            description: Where its value comes from.
                            x-kubernetes-validations:
                              - rule: "(has(self.secretKeyRef) ? 1 : 0) + (has(self.configMapKeyRef) ? 1 : 0) +
                                  (has(self.fieldRef) ? 1 : 0) == 1"
                                message: set exactly one of secretKeyRef, configMapKeyRef, fieldRef
                        required:
                          - name
                    envFrom:
                      description: Environment variables.
                      maxItems: 32
                      type: array
                      items:
                        type: object
                        properties:
                          secretRef:
                            type: object
                            properties:
                              name:
                                type: string
                                maxLength: 253
                                pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                                description: Its name, in the same namespace.
                            required:
                              - name
                            description: Every key of a Secret.
                          configMapRef:
                            type: object
                            properties:
                              name:
                                type: string
                                maxLength: 253
                                pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                                description: Its name, in the same namespace.
                            required:
                              - name
                            description: Every key of a ConfigMap.
                        x-kubernetes-validations:
                          - rule: "(has(self.secretRef) ? 1 : 0) + (has(self.configMapRef) ? 1 : 0) == 1"
                            message: set exactly one of secretRef, configMapRef
                    volumes:
                      maxItems: 64
                      type: array
                      items:
                        type: object
                        properties:
                          name:
                            type: string
                            maxLength: 63
                            description: The volume's name.
                            x-kubernetes-validations:
                              - rule: "!self.startsWith('samovar-')"
                                message: names that start with samovar- are reserved
                          persistentVolumeClaim:
                            type: object
                            properties: {}
                            x-kubernetes-preserve-unknown-fields: true
                            description: As in a pod.
                          configMap:
                            type: object
                            properties: {}
                            x-kubernetes-preserve-unknown-fields: true
                            description: As in a pod.
                          secret:
                            type: object
                            properties: {}
                            x-kubernetes-preserve-unknown-fields: true
                            description: As in a pod.
                          emptyDir:
                            type: object
                            properties: {}
                            x-kubernetes-preserve-unknown-fields: true
                            description: As in a pod. What is written there ends with each pod.
                          ephemeral:
                            type: object
                            properties: {}
                            x-kubernetes-preserve-unknown-fields: true
                            description: As in a pod. What is written there ends with each pod.
                          csi:
                            type: object
                            properties: {}
                            x-kubernetes-preserve-unknown-fields: true
                            description: As in a pod.
                          projected:
                            type: object
                            properties: {}
                            x-kubernetes-preserve-unknown-fields: true
                            description: As in a pod.
                        required:
                          - name
                        x-kubernetes-validations:
                          - rule: "(has(self.persistentVolumeClaim) ? 1 : 0) + (has(self.configMap) ? 1 : 0)
                              + (has(self.secret) ? 1 : 0) + (has(self.emptyDir)
                              ? 1 : 0) + (has(self.ephemeral) ? 1 : 0) +
                              (has(self.csi) ? 1 : 0) + (has(self.projected) ? 1
                              : 0) == 1"
                            message: set exactly one of persistentVolumeClaim, configMap, secret, emptyDir,
                              ephemeral, csi, projected
                      description: Volumes of the kinds that `restricted` allows.
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys:
                        - name
                    volumeMounts:
                      description: Where the volumes go.
                      maxItems: 64
                      type: array
                      items:
                        type: object
                        properties:
                          name:
                            type: string
                            description: The volume.
                          mountPath:
                            type: string
                            maxLength: 1024
                            description: "Where it is mounted: an absolute path outside `/kettle` and
                              `/samovar`."
                            x-kubernetes-validations:
                              - rule: self.startsWith('/') && !self.matches('^/(kettle|samovar|tmp)(/|$)')
                                message: must be an absolute path outside /kettle, /samovar and /tmp
                          subPath:
                            type: string
                            description: Mount only this path of the volume.
                          readOnly:
                            description: Refuse writes.
                            type: boolean
                        required:
                          - name
                          - mountPath
                    nodeSelector:
                      type: object
                      additionalProperties:
                        type: string
                      description: As in a pod.
                    affinity:
                      type: object
                      properties: {}
                      x-kubernetes-preserve-unknown-fields: true
                      description: As in a pod.
                    tolerations:
                      description: As in a pod.
                      type: array
                      items:
                        type: object
                        properties: {}
                        x-kubernetes-preserve-unknown-fields: true
                        description: A toleration.
                    hostAliases:
                      description: As in a pod.
                      type: array
                      items:
                        type: object
                        properties: {}
                        x-kubernetes-preserve-unknown-fields: true
                        description: An alias.
                    priorityClassName:
                      type: string
                      maxLength: 253
                      pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                      description: As in a pod.
                    securityContext:
                      description: Whom the pods run as; never root.
                      type: object
                      properties:
                        runAsUser:
                          type: integer
                          minimum: 1
                          maximum: 2147483647
                          description: "Default: 65532."
                        runAsGroup:
                          type: integer
                          minimum: 1
                          maximum: 2147483647
                          description: "Default: 65532."
                        fsGroup:
                          type: integer
                          minimum: 1
                          maximum: 2147483647
                          description: "The group that owns mounted volumes. Default: 65532."
                        supplementalGroups:
                          description: Further groups.
                          type: array
                          items:
                            type: integer
                            minimum: 1
                            maximum: 2147483647
                            description: A group.
              description: What to follow.
              x-kubernetes-validations:
                - rule: "(has(self.git) ? 1 : 0) + (has(self.flux) ? 1 : 0) == 1"
                  message: set exactly one of git, flux
            status:
              type: object
              properties:
                observedGeneration:
                  type: integer
                  minimum: 0
                  description: The generation of the spec that the operator last saw.
                message:
                  type: string
                  description: How it stands.
                conditions:
                  type: array
                  items:
                    type: object
                    properties:
                      type:
                        type: string
                        description: What the condition is about.
                      status:
                        type: string
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                        description: Whether it holds.
                      reason:
                        type: string
                        description: Why, as one word.
                      message:
                        type: string
                        description: Why, for people.
                      lastTransitionTime:
                        type: string
                        format: date-time
                        description: When `status` last changed.
                      observedGeneration:
                        type: integer
                        minimum: 0
                        description: The generation that it was set for.
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - lastTransitionTime
                      - observedGeneration
                  description: "`Ready` and `Available`; and `Reconciling` or `Stalled` while they
                    hold."
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                current:
                  description: The last good commit, which new runs use.
                  type: object
                  properties:
                    commit:
                      type: string
                      description: The Git commit.
                    digest:
                      type: string
                      description: Of the whole tree.
                    acceptedAt:
                      type: string
                      format: date-time
                      description: When runs began to use it.
                    files:
                      type: integer
                      minimum: 0
                      description: How many jobs and transformations it has.
                    runnableFiles:
                      type: integer
                      minimum: 0
                      description: How many of those can run.
                    problems:
                      type: array
                      items:
                        type: object
                        properties:
                          file:
                            type: string
                            description: The file, in the source tree.
                          line:
                            type: integer
                            minimum: 0
                            description: The line in it.
                          step:
                            type: string
                            description: The step or job entry.
                          cause:
                            type: string
                            description: What is wrong.
                        required:
                          - file
                          - cause
                      description: The first few reasons why the others cannot, and calls that lead
                        nowhere.
                  required:
                    - commit
                    - digest
                    - acceptedAt
                    - files
                    - runnableFiles
                    - problems
                rejected:
                  description: The newest commit, if the check turned it down.
                  type: object
                  properties:
                    commit:
                      type: string
                      description: The Git commit.
                    rejectedAt:
                      type: string
                      format: date-time
                      description: When it was first seen.
                    problems:
                      type: array
                      items:
                        type: object
                        properties:
                          file:
                            type: string
                            description: The file, in the source tree.
                          line:
                            type: integer
                            minimum: 0
                            description: The line in it.
                          step:
                            type: string
                            description: The step or job entry.
                          cause:
                            type: string
                            description: What is wrong.
                        required:
                          - file
                          - cause
                      description: The first few things that it breaks.
                  required:
                    - commit
                    - rejectedAt
                    - problems
                lastPoll:
                  description: The last poll that ended.
                  type: object
                  properties:
                    finishedAt:
                      type: string
                      format: date-time
                      description: When it ended.
                    generation:
                      type: integer
                      minimum: 0
                      description: The generation of the spec that it followed.
                    request:
                      type: string
                      description: The value of `samovar.dev/poll` when it began.
                    accept:
                      type: string
                      description: The value of `samovar.dev/accept` when it began.
                    failure:
                      type: string
                      description: Why it failed.
                    failures:
                      type: integer
                      minimum: 0
                      description: How many polls in a row have failed.
                  required:
                    - finishedAt
                    - generation
                run:
                  description: The operator's own record. Its fields may change in any release.
                  type: object
                  properties:
                    serial:
                      type: integer
                      minimum: 0
                      description: How many polls it has begun.
                    poll:
                      description: The poll that is under way.
                      type: object
                      properties:
                        id:
                          type: string
                          description: In the names of its streams, and in its pod's label
                            `samovar.dev/run`.
                        startedAt:
                          type: string
                          format: date-time
                          description: When it began.
                        generation:
                          type: integer
                          minimum: 0
                          description: The generation of the spec that it follows.
                        request:
                          type: string
                          description: The value of `samovar.dev/poll`.
                        accept:
                          type: string
                          description: The value of `samovar.dev/accept`.
                        terms:
                          type: string
                          description: A hash of what its verdict depends on, beside the commit.
                      required:
                        - id
                        - startedAt
                        - generation
                        - terms
                    terms:
                      type: string
                      description: Those of the last poll that gave a verdict.
                    previousDigest:
                      type: string
                      description: The bundle before the current one, which a run may just have
                        pinned.
                    bundleLostAt:
                      type: string
                      format: date-time
                      description: When NATS was found not to have the current bundle.
                  required:
                    - serial
              required:
                - observedGeneration
              description: Which commit runs use, and why.
              default:
                observedGeneration: 0
