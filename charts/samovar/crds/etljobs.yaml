# Made from operator/api by `npm run generate:api`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: etljobs.samovar.dev
spec:
  group: samovar.dev
  scope: Namespaced
  names:
    kind: EtlJob
    plural: etljobs
    singular: etljob
    shortNames:
      - etl
    categories:
      - samovar
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: File
          type: string
          jsonPath: .spec.file
        - name: Phase
          type: string
          jsonPath: .status.phase
        - name: Reason
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].reason
        - name: Warnings
          type: string
          jsonPath: .status.warnings
        - name: Run
          type: integer
          jsonPath: .status.runNumber
          priority: 1
        - name: Finished
          type: date
          jsonPath: .status.finishedAt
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
          description: A run of one Kettle job or transformation. A new source, file,
            parameters, arguments or runId starts a new run once the last has
            ended.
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
                source:
                  type: object
                  properties:
                    inline:
                      type: object
                      additionalProperties:
                        type: string
                      description: Files by path, stored as UTF-8.
                    configMap:
                      description: Files from a ConfigMap, up to 1 MiB.
                      type: object
                      properties:
                        name:
                          type: string
                          maxLength: 253
                          pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                          description: The ConfigMap. Each key is a file.
                        items:
                          description: Take only these keys, under these paths.
                          maxItems: 1000
                          type: array
                          items:
                            type: object
                            properties:
                              key:
                                type: string
                                maxLength: 253
                                pattern: ^[-._a-zA-Z0-9]+$
                                description: The key.
                              path:
                                type: string
                                minLength: 1
                                maxLength: 1024
                                description: The file's path in the source tree.
                                x-kubernetes-validations:
                                  - rule: "!self.startsWith('/') && !('/' + self + '/').contains('/../')"
                                    message: must be a relative path without ..
                            required:
                              - key
                              - path
                      required:
                        - name
                    git:
                      description: Files from one commit of a Git repository.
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
                    s3:
                      description: Files from a folder of a bucket.
                      type: object
                      properties:
                        url:
                          type: string
                          maxLength: 2048
                          pattern: ^s3:\/\/[^@/]+(\/.*)?$
                          description: "`s3://bucket/folder`. Every object under it is a file."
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
                          description: "A Secret whose keys are environment variables for the fetch:
                            `AWS_ACCESS_KEY_ID`, `AWS_SECRET_ACCESS_KEY`,
                            `AWS_REGION`, `AWS_ENDPOINT_URL`."
                      required:
                        - url
                    repositoryRef:
                      type: object
                      properties:
                        name:
                          type: string
                          maxLength: 253
                          pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                          description: Its name, in the same namespace.
                      required:
                        - name
                      description: The last good commit of an EtlRepository.
                  description: Where the Kettle files come from. It is fetched once a run, and
                    pinned.
                  x-kubernetes-validations:
                    - rule: "(has(self.inline) ? 1 : 0) + (has(self.configMap) ? 1 : 0) +
                        (has(self.git) ? 1 : 0) + (has(self.s3) ? 1 : 0) +
                        (has(self.repositoryRef) ? 1 : 0) == 1"
                      message: set exactly one of inline, configMap, git, s3, repositoryRef
                file:
                  type: string
                  minLength: 1
                  maxLength: 1024
                  pattern: \.[kK]([jJ][bB]|[tT][rR])$
                  description: The `.kjb` or `.ktr` to run, as a path in the source tree.
                  x-kubernetes-validations:
                    - rule: "!self.startsWith('/') && !('/' + self + '/').contains('/../')"
                      message: must be a relative path without ..
                parameters:
                  type: object
                  additionalProperties:
                    type: string
                  description: Values for the file's declared parameters.
                arguments:
                  description: Kettle's positional arguments.
                  type: array
                  items:
                    type: string
                runId:
                  type: string
                  description: Any text. Change it to run the same thing again.
                variables:
                  type: object
                  additionalProperties:
                    type: string
                  description: Kettle variables. They win over `variablesFrom`.
                variablesFrom:
                  description: Each key is a variable. Later ones win, and all win over
                    `kettleProperties`.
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
                kettleProperties:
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
                  description: The `kettle.properties` file.
                  x-kubernetes-validations:
                    - rule: "(has(self.secretKeyRef) ? 1 : 0) + (has(self.configMapKeyRef) ? 1 : 0) ==
                        1"
                      message: set exactly one of secretKeyRef, configMapKeyRef
                jdbcProperties:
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
                  description: The `jdbc.properties` file, for JNDI connections.
                  x-kubernetes-validations:
                    - rule: "(has(self.secretKeyRef) ? 1 : 0) + (has(self.configMapKeyRef) ? 1 : 0) ==
                        1"
                      message: set exactly one of secretKeyRef, configMapKeyRef
                files:
                  maxItems: 64
                  type: array
                  items:
                    type: object
                    properties:
                      path:
                        type: string
                        minLength: 1
                        maxLength: 1024
                        description: Its path in the source tree, or in the home folder after `~/`.
                        x-kubernetes-validations:
                          - rule: "!self.startsWith('/') && !('/' + self + '/').contains('/../')"
                            message: must be a relative path without ..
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
                    required:
                      - path
                    x-kubernetes-validations:
                      - rule: "(has(self.secretKeyRef) ? 1 : 0) + (has(self.configMapKeyRef) ? 1 : 0) ==
                          1"
                        message: set exactly one of secretKeyRef, configMapKeyRef
                  description: Further files, such as `~/.kettle/shared.xml`.
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - path
                connections:
                  maxItems: 64
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        description: The connection's name in the Kettle files.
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
                        description: A key that holds a URL, such as `postgres://user:password@host/db`.
                    required:
                      - name
                      - secretKeyRef
                  description: Replace database connections by name.
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - name
                timeZone:
                  type: string
                  description: "The default time zone, such as `Europe/Berlin`. Default: UTC."
                locale:
                  description: "The default locale, such as `de_DE`. Default: `en_US`."
                  type: string
                  pattern: ^[a-z]{2,3}([-_][A-Z]{2})?$
                encoding:
                  type: string
                  description: "The default encoding of files, such as `GBK`. Default: UTF-8."
                logLevel:
                  description: "How much pods log. Default: `Basic`."
                  type: string
                  enum:
                    - Nothing
                    - Error
                    - Minimal
                    - Basic
                    - Detailed
                    - Debug
                    - Rowlevel
                atomic:
                  description: Commit a transformation's writes to one database together or not at
                    all.
                  type: boolean
                onEmpty:
                  description: "What a truncating output does when it gets no rows. Default: empty
                    the table."
                  type: string
                  enum:
                    - Fail
                    - Skip
                guards:
                  description: Checks on what steps write.
                  maxItems: 256
                  type: array
                  items:
                    type: object
                    properties:
                      step:
                        type: string
                        description: The step's name.
                      minRows:
                        type: integer
                        minimum: 0
                        description: Fail if the step writes fewer rows.
                      maxDeleteShare:
                        description: Fail if it would delete a greater share of its table, from 0 to 1.
                        type: number
                        minimum: 0
                        maximum: 1
                    required:
                      - step
                    x-kubernetes-validations:
                      - rule: has(self.minRows) || has(self.maxDeleteShare)
                        message: set minRows or maxDeleteShare
                strict:
                  description: Fail where Kettle gives wrong rows in silence.
                  type: boolean
                strictConnections:
                  description: Refuse any connection that `connections` or JNDI did not supply.
                  type: boolean
                pathMappings:
                  type: object
                  additionalProperties:
                    type: string
                  description: Path prefixes, such as `C:\etl`, and the folder or bucket that each
                    stands for.
                repositoryRoot:
                  type: string
                  minLength: 1
                  maxLength: 1024
                  description: The folder of the source tree that stands for the root of a Kettle
                    repository.
                  x-kubernetes-validations:
                    - rule: "!self.startsWith('/') && !('/' + self + '/').contains('/../')"
                      message: must be a relative path without ..
                pinnedClock:
                  type: string
                  format: date-time
                  description: The instant that steps and scripts see as now.
                strictClock:
                  description: Refuse SQL that reads the database's clock.
                  type: boolean
                placement:
                  type: object
                  properties:
                    steps:
                      description: "`Auto`, the default, gives pods only to steps with copies,
                        partitions or a cluster schema."
                      type: string
                      enum:
                        - Auto
                        - PodPerStep
                        - SinglePod
                    entries:
                      description: "`ShareLight` gives one pod to each stretch of light entries;
                        `SinglePod` runs the whole job, steps too, in one.
                        Default: `PodPerEntry`."
                      type: string
                      enum:
                        - PodPerEntry
                        - ShareLight
                        - SinglePod
                  description: How the work is spread over pods.
                  x-kubernetes-validations:
                    - rule: "!(has(self.entries) && self.entries == 'SinglePod' && has(self.steps) &&
                        self.steps == 'PodPerStep')"
                      message: "entries: SinglePod cannot go with steps: PodPerStep"
                workspace:
                  description: Keep the run's files on a volume, at any size.
                  type: object
                  properties:
                    claimName:
                      type: string
                      maxLength: 253
                      pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                      description: "A PersistentVolumeClaim: ReadWriteMany, unless all pods share a
                        node."
                    subPath:
                      type: string
                      minLength: 1
                      maxLength: 1024
                      description: "The folder on it. Default: a new one for each run."
                      x-kubernetes-validations:
                        - rule: "!self.startsWith('/') && !('/' + self + '/').contains('/../')"
                          message: must be a relative path without ..
                  required:
                    - claimName
                podTemplate:
                  description: Settings of every pod of the run.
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
                entries:
                  maxItems: 256
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        description: An entry's name, at any depth. A JOB entry's name covers each entry
                          inside it.
                      retry:
                        description: Try the entry again, before any failure hop is taken.
                        type: object
                        properties:
                          limit:
                            type: integer
                            minimum: 0
                            maximum: 1000
                            description: How many times to try again.
                          when:
                            description: "`Lost` retries only when a pod was lost or could not start.
                              Default: `LostOrFailed`."
                            type: string
                            enum:
                              - Lost
                              - LostOrFailed
                          backoffSeconds:
                            type: integer
                            minimum: 0
                            maximum: 315360000
                            description: "The first wait, which doubles each time. Default: 10."
                          maxBackoffSeconds:
                            type: integer
                            minimum: 0
                            maximum: 315360000
                            description: "The longest wait. Default: 600."
                        required:
                          - limit
                      deadlineSeconds:
                        type: integer
                        minimum: 1
                        maximum: 315360000
                        description: An attempt that takes longer is stopped, and counts as lost.
                      resources:
                        description: Replaces `podTemplate.resources` for its pods.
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
                      singlePod:
                        description: "Run it in one pod: all the entries of a sub-job, or all the steps
                          of a transformation."
                        type: boolean
                      command:
                        description: A program and its arguments, to run in place of the entry, whatever
                          its type. Variables are substituted.
                        minItems: 1
                        maxItems: 256
                        type: array
                        items:
                          type: string
                      image:
                        type: string
                        description: The image in which `command` runs. It needs `sh` and `sleep`.
                      tolerate:
                        description: Warnings that are normal for this entry, and are not raised for it.
                        maxItems: 3
                        type: array
                        items:
                          type: string
                          enum:
                            - FailedEntries
                            - RejectedRows
                            - NoData
                    required:
                      - name
                    x-kubernetes-validations:
                      - rule: "!has(self.image) || has(self.command)"
                        message: image needs a command
                  description: Settings of single job entries.
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - name
                locks:
                  description: Names. Runs in one namespace that share one take turns, first come
                    first served.
                  maxItems: 32
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 253
                notify:
                  type: object
                  properties:
                    webhook:
                      type: object
                      properties:
                        url:
                          description: An `https` or `http` URL.
                          type: string
                          maxLength: 2048
                          pattern: ^https?:\/\/\S+$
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
                          description: A key of a Secret that holds the URL.
                      description: Where notices are posted.
                      x-kubernetes-validations:
                        - rule: "(has(self.url) ? 1 : 0) + (has(self.secretKeyRef) ? 1 : 0) == 1"
                          message: set exactly one of url, secretKeyRef
                    events:
                      description: "What is worth a notice. Default: all but `Succeeded`."
                      maxItems: 4
                      type: array
                      items:
                        type: string
                        enum:
                          - Failed
                          - Missed
                          - Overdue
                          - Succeeded
                    overdueSeconds:
                      type: integer
                      minimum: 1
                      maximum: 315360000
                      description: A run that has not ended after this long is overdue.
                  required:
                    - webhook
                  description: Tell a webhook how runs go.
                failOn:
                  description: Fail a run that would succeed with one of these warnings.
                  maxItems: 4
                  type: array
                  items:
                    type: string
                    enum:
                      - FailedEntries
                      - RejectedRows
                      - NoData
                      - LogNotArchived
                logArchive:
                  description: Keep every pod's log in S3.
                  type: object
                  properties:
                    url:
                      type: string
                      maxLength: 512
                      pattern: ^s3:\/\/[^@/]+(\/.*)?$
                      description: "`s3://bucket/folder`. Each run gets a folder under it."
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
                      description: "A Secret with the keys of `source.s3.secretRef`. Default: the
                        pod's own environment and identity."
                  required:
                    - url
                suspend:
                  description: Start no further entry. Running ones finish.
                  type: boolean
                retry:
                  description: When the run fails, resume it at the failed entry.
                  type: object
                  properties:
                    limit:
                      type: integer
                      minimum: 0
                      maximum: 1000
                      description: How many times to try again.
                    when:
                      description: "`Lost` retries only when a pod was lost or could not start.
                        Default: `LostOrFailed`."
                      type: string
                      enum:
                        - Lost
                        - LostOrFailed
                    backoffSeconds:
                      type: integer
                      minimum: 0
                      maximum: 315360000
                      description: "The first wait, which doubles each time. Default: 10."
                    maxBackoffSeconds:
                      type: integer
                      minimum: 0
                      maximum: 315360000
                      description: "The longest wait. Default: 600."
                  required:
                    - limit
                deadlineSeconds:
                  type: integer
                  minimum: 1
                  maximum: 315360000
                  description: The run fails if it takes longer, retries included.
                startTimeoutSeconds:
                  type: integer
                  minimum: 1
                  maximum: 315360000
                  description: "How long a pod may take to be scheduled and start. Default: the
                    chart's, 300."
                ttlSecondsAfterFinished:
                  type: integer
                  minimum: 0
                  maximum: 315360000
                  description: Delete the EtlJob this long after its run ends.
              required:
                - source
                - file
              description: What to run, and how.
              x-kubernetes-validations:
                - rule: "!has(self.entries) || self.file.lowerAscii().endsWith('.kjb') ||
                    self.entries.all(e, !has(e.command))"
                  message: a command can only replace an entry of a job
            status:
              type: object
              properties:
                observedGeneration:
                  type: integer
                  minimum: 0
                  description: The generation of the spec that the operator last saw.
                phase:
                  description: Of the latest run.
                  type: string
                  enum:
                    - Pending
                    - Running
                    - Suspended
                    - Succeeded
                    - Failed
                message:
                  type: string
                  description: What it does or waits for, or why it failed.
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
                  description: "`Complete`, `Failed` and `Ready`; and `Reconciling` or `Stalled`
                    while they hold."
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                runNumber:
                  type: integer
                  minimum: 0
                  description: How many runs this EtlJob has begun.
                runKey:
                  type: string
                  description: A hash of the source, file, parameters, arguments and `runId`.
                startedAt:
                  type: string
                  format: date-time
                  description: When the run was admitted.
                finishedAt:
                  type: string
                  format: date-time
                  description: When it ended.
                retries:
                  type: integer
                  minimum: 0
                  description: How often `spec.retry` has resumed it.
                locks:
                  description: The locks that the run holds or waits for.
                  type: object
                  properties:
                    names:
                      type: array
                      items:
                        type: string
                      description: Their names.
                    waitingSince:
                      type: string
                      format: date-time
                      description: When it began to wait. Absent once it holds them.
                  required:
                    - names
                source:
                  description: What the run is pinned to.
                  type: object
                  properties:
                    digest:
                      type: string
                      description: Of the whole tree.
                    commit:
                      type: string
                      description: The Git commit.
                  required:
                    - digest
                variables:
                  type: object
                  additionalProperties:
                    type: string
                  description: The top job's parameters, and the variables set in it.
                entries:
                  description: Each entry that has started, once.
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        description: The entry's name. A transformation that is run alone has its
                          file's.
                      job:
                        type: string
                        description: The JOB entries that it runs inside, joined by ` / `.
                      phase:
                        type: string
                        enum:
                          - Running
                          - Succeeded
                          - "False"
                          - Entered
                          - Failed
                          - Lost
                        description: Of its last attempt. `False` is a test that did not hold;
                          `Entered`, a JOB entry that started its sub-job.
                      attempts:
                        type: integer
                        minimum: 0
                        description: How often it was started, over all loop rounds and retries.
                      failures:
                        type: integer
                        minimum: 0
                        description: How many of those failed or were lost.
                      handledFailures:
                        type: integer
                        minimum: 0
                        description: How many failures the job went on from.
                      movedRows:
                        type: integer
                        minimum: 0
                        description: Rows that passed between its steps, over all rounds.
                      rejectedRows:
                        type: integer
                        minimum: 0
                        description: Rows sent down error hops, over all rounds.
                      pod:
                        type: string
                        description: The last attempt's pod.
                      startedAt:
                        type: string
                        format: date-time
                        description: When the last attempt started.
                      finishedAt:
                        type: string
                        format: date-time
                        description: When it ended.
                      message:
                        type: string
                        description: Why it failed or was lost.
                      logTail:
                        type: string
                        description: The last lines of its log, if it failed or was lost.
                      steps:
                        description: Its transformation's metrics.
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                              description: The step's name.
                            copy:
                              type: integer
                              minimum: 0
                              description: Which copy, from 0.
                            read:
                              type: integer
                              minimum: 0
                              description: Rows from earlier steps.
                            written:
                              type: integer
                              minimum: 0
                              description: Rows to later steps.
                            input:
                              type: integer
                              minimum: 0
                              description: Rows from a file or database.
                            output:
                              type: integer
                              minimum: 0
                              description: Rows to a file or database.
                            updated:
                              type: integer
                              minimum: 0
                              description: Rows updated.
                            rejected:
                              type: integer
                              minimum: 0
                              description: Rows sent down an error hop.
                            errors:
                              type: integer
                              minimum: 0
                              description: Errors.
                            seconds:
                              type: number
                              description: How long it ran.
                            blockedSeconds:
                              description: How long it waited for full rowsets.
                              type: number
                            state:
                              type: string
                              enum:
                                - Working
                                - WaitingForInput
                                - WaitingForOutput
                                - Done
                                - Stopped
                              description: What it did when it was last seen.
                            rowsPerSecond:
                              type: integer
                              minimum: 0
                              description: "Its speed: lately while it runs, and on average once it has
                                ended."
                            outputFill:
                              type: integer
                              minimum: 0
                              description: How full the fullest rowset that it writes is, in percent.
                            pod:
                              type: string
                              description: Its pod, if that is not the entry's own.
                          required:
                            - name
                            - copy
                            - read
                            - written
                            - input
                            - output
                            - updated
                            - rejected
                            - errors
                            - seconds
                            - state
                            - rowsPerSecond
                            - outputFill
                    required:
                      - name
                      - phase
                      - attempts
                      - pod
                      - startedAt
                failure:
                  description: Why the run failed.
                  type: object
                  properties:
                    reason:
                      type: string
                      description: The kind of failure, as one word.
                    cause:
                      type: string
                      description: What went wrong.
                    file:
                      type: string
                      description: The file, in the source tree.
                    line:
                      type: integer
                      minimum: 0
                      description: The line in it.
                    entry:
                      type: string
                      description: The job entry.
                    step:
                      type: string
                      description: The step.
                    row:
                      type: integer
                      minimum: 0
                      description: The row.
                    field:
                      type: string
                      description: The field.
                    pod:
                      type: string
                      description: The pod.
                    logTail:
                      type: string
                      description: The last lines of the pod's log.
                  required:
                    - reason
                    - cause
                warnings:
                  description: What is amiss although the job succeeded. `message` has the
                    details.
                  type: array
                  items:
                    type: string
                    enum:
                      - FailedEntries
                      - RejectedRows
                      - NoData
                      - LogNotArchived
                logArchive:
                  type: string
                  description: The folder in S3 that holds the run's log.
                diagrams:
                  type: string
                  description: The ControllerRevision that holds the drawings of the run's files.
                files:
                  description: Files that are carried between pods, and that end with the run.
                  type: object
                  properties:
                    count:
                      type: integer
                      minimum: 0
                      description: How many.
                    bytes:
                      type: integer
                      minimum: 0
                      description: Their total size.
                    examples:
                      type: array
                      items:
                        type: string
                      description: The first few.
                  required:
                    - count
                    - bytes
                    - examples
                handled:
                  description: The last value of each annotation that was acted on.
                  type: object
                  properties:
                    stop:
                      type: string
                      description: Of `samovar.dev/stop`.
                    retry:
                      type: string
                      description: Of `samovar.dev/retry`.
                run:
                  description: The operator's own record. Its fields may change in any release.
                  type: object
                  properties:
                    id:
                      type: string
                      description: In the label `samovar.dev/run` of its pods.
                    revision:
                      type: string
                      description: The ControllerRevision that holds the spec that it runs from.
                    pin:
                      description: The commit of an EtlRepository that it runs.
                      type: object
                      properties:
                        store:
                          type: string
                          description: Where in NATS the EtlRepository's bundles are.
                        digest:
                          type: string
                          description: Of the whole tree.
                        commit:
                          type: string
                          description: The Git commit.
                      required:
                        - store
                        - digest
                        - commit
                    serial:
                      type: integer
                      minimum: 0
                      description: How many attempts it has made.
                    attempts:
                      type: array
                      items:
                        type: object
                        properties:
                          id:
                            type: string
                            description: Unique for all time.
                          execution:
                            type: integer
                            minimum: 0
                            description: The job machine's number for it; 0 prepares the run.
                          retries:
                            type: integer
                            minimum: 0
                            description: How many attempts at it came before.
                          notBefore:
                            type: string
                            format: date-time
                            description: The end of its back-off.
                          pod:
                            type: string
                            description: Its pod, once it is admitted.
                          group:
                            type: string
                            description: What it shares its pod with.
                          startedAt:
                            type: string
                            format: date-time
                            description: When it was admitted.
                          fragments:
                            type: integer
                            minimum: 0
                            description: How many pods its transformation needs, its own included.
                          fragmentsStartedAt:
                            type: string
                            format: date-time
                            description: When those were admitted.
                          stopping:
                            description: Why it has been told to end.
                            type: object
                            properties:
                              reason:
                                type: string
                                description: The kind of failure, as one word.
                              cause:
                                type: string
                                description: What went wrong.
                              file:
                                type: string
                                description: The file, in the source tree.
                              line:
                                type: integer
                                minimum: 0
                                description: The line in it.
                              entry:
                                type: string
                                description: The job entry.
                              step:
                                type: string
                                description: The step.
                              row:
                                type: integer
                                minimum: 0
                                description: The row.
                              field:
                                type: string
                                description: The field.
                              pod:
                                type: string
                                description: The pod.
                              logTail:
                                type: string
                                description: The last lines of the pod's log.
                            required:
                              - reason
                              - cause
                        required:
                          - id
                          - execution
                          - retries
                      description: Those that wait or run.
                    state:
                      type: string
                      description: The job machine's position and variables, as JSON.
                    graphs:
                      description: The keys of the jobs that it has loaded.
                      type: array
                      items:
                        type: string
                    carriedFiles:
                      type: string
                      description: The object that lists its carried files.
                    sharedPods:
                      type: object
                      additionalProperties:
                        type: string
                      description: For each group, the pod that takes its next attempt.
                    archiveProblem:
                      type: string
                      description: Why some of the log was not archived.
                    deadlineFrom:
                      type: string
                      format: date-time
                      description: When the deadline began to count. Absent while suspended.
                    draining:
                      description: Pods of an attempt that was given up may still run.
                      type: boolean
                    commitInDoubt:
                      description: Only a person may retry it.
                      type: boolean
                    ending:
                      description: Why it has been told to end.
                      type: object
                      properties:
                        reason:
                          type: string
                          description: The kind of failure, as one word.
                        cause:
                          type: string
                          description: What went wrong.
                        file:
                          type: string
                          description: The file, in the source tree.
                        line:
                          type: integer
                          minimum: 0
                          description: The line in it.
                        entry:
                          type: string
                          description: The job entry.
                        step:
                          type: string
                          description: The step.
                        row:
                          type: integer
                          minimum: 0
                          description: The row.
                        field:
                          type: string
                          description: The field.
                        pod:
                          type: string
                          description: The pod.
                        logTail:
                          type: string
                          description: The last lines of the pod's log.
                      required:
                        - reason
                        - cause
                    resumeAt:
                      type: string
                      format: date-time
                      description: When it is to be resumed at the failed entry.
                    reopenedAt:
                      type: string
                      format: date-time
                      description: When a person last had it retried.
                    abandoned:
                      description: Why it can never be resumed.
                      type: object
                      properties:
                        reason:
                          type: string
                          description: The kind of failure, as one word.
                        cause:
                          type: string
                          description: What went wrong.
                        file:
                          type: string
                          description: The file, in the source tree.
                        line:
                          type: integer
                          minimum: 0
                          description: The line in it.
                        entry:
                          type: string
                          description: The job entry.
                        step:
                          type: string
                          description: The step.
                        row:
                          type: integer
                          minimum: 0
                          description: The row.
                        field:
                          type: string
                          description: The field.
                        pod:
                          type: string
                          description: The pod.
                        logTail:
                          type: string
                          description: The last lines of the pod's log.
                      required:
                        - reason
                        - cause
                  required:
                    - id
                    - revision
                    - serial
                    - attempts
              required:
                - observedGeneration
              description: How the latest run stands.
              default:
                observedGeneration: 0
