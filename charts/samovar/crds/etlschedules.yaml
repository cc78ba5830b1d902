# Made from operator/api by `npm run generate:api`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: etlschedules.samovar.dev
spec:
  group: samovar.dev
  scope: Namespaced
  names:
    kind: EtlSchedule
    plural: etlschedules
    singular: etlschedule
    shortNames:
      - etls
    categories:
      - samovar
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Schedule
          type: string
          jsonPath: .spec.schedule
        - name: Zone
          type: string
          jsonPath: .spec.timeZone
          priority: 1
        - name: State
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].reason
        - name: Last run
          type: string
          jsonPath: .status.lastRun.phase
        - name: Last success
          type: string
          jsonPath: .status.lastSuccess.tick
        - name: Next run
          type: string
          jsonPath: .status.nextRun.scheduledAt
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: Makes one EtlJob for each tick of a cron line, and records how each
            tick ended.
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
                schedule:
                  type: string
                  maxLength: 256
                  pattern: ^\s*(@[a-z]+|\S+(\s+\S+){4})\s*$
                  description: A cron line of five fields, or a name such as `@daily`.
                timeZone:
                  type: string
                  description: "The zone of `schedule` and of time values, and the default for
                    runs. Default: UTC."
                suspend:
                  description: Let ticks pass. They do not count as missed.
                  type: boolean
                concurrencyPolicy:
                  description: "What a tick does while an earlier run goes on. Default: `Queue`."
                  type: string
                  enum:
                    - Queue
                    - Forbid
                    - Replace
                    - Allow
                startingDeadlineSeconds:
                  type: integer
                  minimum: 10
                  maximum: 315360000
                  description: "A tick that has no EtlJob after this long is missed. Default:
                    600."
                catchUp:
                  description: Run the ticks that were missed during an outage.
                  type: object
                  properties:
                    limit:
                      type: integer
                      minimum: 1
                      maximum: 100
                      description: "Run at most this many: the latest."
                  required:
                    - limit
                after:
                  maxItems: 32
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
                    description: An EtlSchedule.
                  description: Each run waits until these schedules have succeeded for the same
                    day.
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - name
                afterTimeoutSeconds:
                  type: integer
                  minimum: 1
                  maximum: 315360000
                  description: "A tick that has waited this long for `after` is missed. Default: a
                    day."
                timeParameters:
                  maxItems: 64
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        description: The parameter's name.
                      mask:
                        type: string
                        minLength: 1
                        maxLength: 256
                        description: A Java date mask, such as `yyyy-MM-dd`.
                      startOf:
                        description: Go back to the start of this period first. A week starts on Monday.
                        type: string
                        enum:
                          - Day
                          - Week
                          - Month
                          - Year
                      offset:
                        description: Then move by `y`, `mo`, `w`, `d`, `h` and `min`, as in `-1d` or
                          `-1mo+14d`.
                        type: string
                        maxLength: 64
                        pattern: ^([-+]\d{1,4}(y|mo|w|d|h|min))+$
                    required:
                      - name
                      - mask
                  description: Parameters made from the scheduled time.
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - name
                timeArguments:
                  maxItems: 10
                  type: array
                  items:
                    type: object
                    properties:
                      position:
                        type: integer
                        minimum: 1
                        maximum: 10
                        description: Which argument, from 1.
                      mask:
                        type: string
                        minLength: 1
                        maxLength: 256
                        description: A Java date mask, such as `yyyy-MM-dd`.
                      startOf:
                        description: Go back to the start of this period first. A week starts on Monday.
                        type: string
                        enum:
                          - Day
                          - Week
                          - Month
                          - Year
                      offset:
                        description: Then move by `y`, `mo`, `w`, `d`, `h` and `min`, as in `-1d` or
                          `-1mo+14d`.
                        type: string
                        maxLength: 64
                        pattern: ^([-+]\d{1,4}(y|mo|w|d|h|min))+$
                    required:
                      - position
                      - mask
                  description: Arguments made from the scheduled time.
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - position
                pinClock:
                  description: Steps and scripts see the scheduled time as now.
                  type: boolean
                successfulRunsHistoryLimit:
                  description: "How many succeeded EtlJobs to keep. Default: 3."
                  type: integer
                  minimum: 0
                  maximum: 1000
                failedRunsHistoryLimit:
                  description: "How many failed EtlJobs to keep. Default: 7."
                  type: integer
                  minimum: 0
                  maximum: 1000
                template:
                  type: object
                  properties:
                    metadata:
                      description: Put on each EtlJob.
                      type: object
                      properties:
                        labels:
                          type: object
                          additionalProperties:
                            type: string
                          description: Labels.
                        annotations:
                          type: object
                          additionalProperties:
                            type: string
                          description: Annotations.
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
                                    `AWS_ACCESS_KEY_ID`,
                                    `AWS_SECRET_ACCESS_KEY`, `AWS_REGION`,
                                    `AWS_ENDPOINT_URL`."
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
                                (has(self.git) ? 1 : 0) + (has(self.s3) ? 1 : 0)
                                + (has(self.repositoryRef) ? 1 : 0) == 1"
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
                                `SinglePod` runs the whole job, steps too, in
                                one. Default: `PodPerEntry`."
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
                                      + (has(self.secret) ? 1 : 0) +
                                      (has(self.emptyDir) ? 1 : 0) +
                                      (has(self.ephemeral) ? 1 : 0) +
                                      (has(self.csi) ? 1 : 0) +
                                      (has(self.projected) ? 1 : 0) == 1"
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
                      description: The spec of an [EtlJob](etljob.md).
                      x-kubernetes-validations:
                        - rule: "!has(self.entries) || self.file.lowerAscii().endsWith('.kjb') ||
                            self.entries.all(e, !has(e.command))"
                          message: a command can only replace an entry of a job
                  required:
                    - spec
                  description: The EtlJob that each tick makes.
              required:
                - schedule
                - template
              description: When to run, and what.
            status:
              type: object
              properties:
                observedGeneration:
                  type: integer
                  minimum: 0
                  description: The generation of the spec that the operator last saw.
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
                  description: "`Ready`; and `Reconciling` or `Stalled` while they hold."
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                active:
                  description: Up to 100 EtlJobs that wait or run.
                  type: array
                  items:
                    type: string
                lastRun:
                  description: The run of the latest tick that had one.
                  type: object
                  properties:
                    tick:
                      type: string
                      description: Its local date, with the time unless there is one tick a day.
                    scheduledAt:
                      type: string
                      format: date-time
                      description: The scheduled time.
                    name:
                      type: string
                      description: The EtlJob, which may be gone.
                    phase:
                      type: string
                      description: Its phase.
                    finishedAt:
                      type: string
                      format: date-time
                      description: When it ended.
                  required:
                    - tick
                    - scheduledAt
                    - name
                    - phase
                lastSuccess:
                  description: The run of the latest tick that succeeded.
                  type: object
                  properties:
                    tick:
                      type: string
                      description: Its local date, with the time unless there is one tick a day.
                    scheduledAt:
                      type: string
                      format: date-time
                      description: The scheduled time.
                    name:
                      type: string
                      description: The EtlJob, which may be gone.
                    phase:
                      type: string
                      description: Its phase.
                    finishedAt:
                      type: string
                      format: date-time
                      description: When it ended.
                  required:
                    - tick
                    - scheduledAt
                    - name
                    - phase
                lastMissAt:
                  type: string
                  format: date-time
                  description: When a tick was last found to be missed.
                nextRun:
                  description: Absent while suspended.
                  type: object
                  properties:
                    tick:
                      type: string
                      description: Its local date, with the time unless there is one tick a day.
                    scheduledAt:
                      type: string
                      format: date-time
                      description: The scheduled time.
                  required:
                    - tick
                    - scheduledAt
                ledger:
                  description: How ticks ended, oldest first.
                  type: array
                  items:
                    type: object
                    properties:
                      from:
                        type: string
                        description: The first tick, as a local date or time.
                      to:
                        type: string
                        description: The last tick.
                      outcome:
                        type: string
                        enum:
                          - Succeeded
                          - Failed
                          - Missed
                          - Skipped
                        description: Of each tick. `Skipped` comes from `Forbid`, `Replace`, or deleting
                          a run that waits.
                      schedule:
                        type: string
                        description: The cron line that says which ticks lie between.
                    required:
                      - from
                      - to
                      - outcome
                      - schedule
                forgottenUntil:
                  type: string
                  description: The last tick that was dropped from a full ledger.
                timetable:
                  description: What is in force. Absent while suspended.
                  type: object
                  properties:
                    schedule:
                      type: string
                      description: The cron line.
                    timeZone:
                      type: string
                      description: Its zone.
                    since:
                      type: string
                      format: date-time
                      description: Earlier ticks are run only on request.
                    accountedUntil:
                      type: string
                      format: date-time
                      description: Each tick up to here has an EtlJob, or is in the ledger.
                  required:
                    - schedule
                    - timeZone
                    - since
                    - accountedUntil
              required:
                - observedGeneration
              description: How the ticks stand.
              default:
                observedGeneration: 0
