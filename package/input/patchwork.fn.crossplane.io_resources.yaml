# Generated from function/input by `make generate`.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: resources.patchwork.fn.crossplane.io
spec:
  group: patchwork.fn.crossplane.io
  names:
    categories:
    - crossplane
    kind: Resources
    plural: resources
    singular: resources
  scope: Namespaced
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        description: The input of a Patchwork step.
        properties:
          apiVersion:
            type: string
          composedMetadata:
            default: true
            description: Whether to set Crossplane's labels and controller reference.
              Turn it off when a later step wraps these resources in others.
            type: boolean
          condition:
            description: An expression for the whole step. When it is false, nothing
              else runs.
            type: string
          defaults:
            description: Fields that resources share. A later one wins over an earlier.
            items:
              description: Fields for every resource that this step defines and that
                matches, unless it has its own.
              properties:
                match:
                  description: Which resources. All, unless given.
                  properties:
                    apiVersion:
                      description: Its apiVersion.
                      type: string
                    kind:
                      description: Its kind.
                      type: string
                    name:
                      description: Its name in the pipeline.
                      type: string
                  type: object
                template:
                  description: Merged under the resource, before its patches. It may
                    use `${}` and `$if`.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
              required:
              - template
              type: object
            type: array
          environment:
            description: The environment.
            properties:
              defaultData:
                description: What the environment holds unless something else sets
                  it.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              environmentConfigs:
                description: Their `data` is merged in, in order. The last wins.
                items:
                  description: Selects EnvironmentConfigs, again on every reconcile.
                  properties:
                    ref:
                      description: For Reference.
                      properties:
                        name:
                          description: Its name.
                          type: string
                      required:
                      - name
                      type: object
                    selector:
                      description: For Selector.
                      properties:
                        matchLabels:
                          description: The labels.
                          items:
                            description: A label that an EnvironmentConfig must have.
                            properties:
                              fromFieldPathPolicy:
                                default: Required
                                description: With Optional, the label is left out
                                  when the field is absent.
                                enum:
                                - Optional
                                - Required
                                type: string
                              key:
                                description: The label's key.
                                type: string
                              type:
                                default: FromCompositeFieldPath
                                description: Where its value comes from.
                                enum:
                                - FromCompositeFieldPath
                                - FromEnvironmentFieldPath
                                - Value
                                type: string
                              value:
                                description: The value, for Value.
                                type: string
                              valueFromFieldPath:
                                description: The field of the XR or, for FromEnvironmentFieldPath,
                                  of the environment before any config is merged.
                                type: string
                            required:
                            - key
                            type: object
                          type: array
                        maxMatch:
                          description: 'For Multiple: only the first so many are used.'
                          type: integer
                        minMatch:
                          description: 'For Multiple: fewer matches are fatal.'
                          type: integer
                        mode:
                          default: Single
                          description: Whether exactly one must match.
                          enum:
                          - Single
                          - Multiple
                          type: string
                        sortByFieldPath:
                          default: metadata.name
                          description: 'For Multiple: the order in which they are
                            merged.'
                          type: string
                      type: object
                    toFieldPath:
                      description: Where in the environment their `data` goes. Unless
                        given, at the top.
                      type: string
                    type:
                      default: Reference
                      description: How they are selected.
                      enum:
                      - Reference
                      - Selector
                      type: string
                  type: object
                type: array
              patches:
                description: Patches between the XR and the environment. They run
                  before any resource's.
                items:
                  description: Copies a value, through any transforms, from one object
                    to another.
                  properties:
                    combine:
                      description: The sources, for the Combine types.
                      properties:
                        strategy:
                          description: How to combine them.
                          enum:
                          - string
                          type: string
                        string:
                          description: The format.
                          properties:
                            fmt:
                              description: A Go format with one verb for each variable,
                                such as `%s-%s`.
                              type: string
                          type: object
                        variables:
                          description: The sources, in the order of the format's verbs.
                          items:
                            description: One source of a Combine patch.
                            properties:
                              fromFieldPath:
                                description: The path to read.
                                type: string
                            required:
                            - fromFieldPath
                            type: object
                          type: array
                      required:
                      - variables
                      - strategy
                      - string
                      type: object
                    condition:
                      description: An expression. When it is false, the patch is skipped.
                      type: string
                    expression:
                      description: The source, for FromExpression. An empty optional
                        is an absent source.
                      type: string
                    fromFieldPath:
                      description: The path to read, for the FieldPath types.
                      type: string
                    policy:
                      description: What to do about an absent source, or a target
                        that has a value.
                      properties:
                        fromFieldPath:
                          default: Optional
                          description: With Optional, a patch whose source is absent
                            is skipped. With Required, a new resource waits for it.
                          enum:
                          - Optional
                          - Required
                          type: string
                        mergeOptions:
                          description: Used when `toFieldPath` is not given.
                          properties:
                            appendSlice:
                              default: false
                              description: Append lists.
                              type: boolean
                            keepMapValues:
                              default: false
                              description: Keep the values that the target already
                                has.
                              type: boolean
                          type: object
                        toFieldPath:
                          description: Replace, unless given. MergeObjects keeps the
                            target's values, ForceMergeObjects overwrites them, and
                            the AppendArrays forms append lists. MergeObject and AppendArray
                            are older names of MergeObjects and ForceMergeObjectsAppendArrays.
                          enum:
                          - Replace
                          - MergeObjects
                          - MergeObjectsAppendArrays
                          - ForceMergeObjects
                          - ForceMergeObjectsAppendArrays
                          - MergeObject
                          - AppendArray
                          type: string
                      type: object
                    toFieldPath:
                      description: The path to write; `fromFieldPath` unless given.
                        `[*]` stands for each item that already has the field.
                      type: string
                    transforms:
                      description: Changes to the value, in order.
                      items:
                        description: One step that changes a patch's value. The field
                          named by `type` configures it.
                        properties:
                          cel:
                            description: An expression, which reads the value as `value`.
                            type: string
                          convert:
                            description: A change of type.
                            properties:
                              format:
                                default: none
                                description: 'How to read a string: `quantity` (such
                                  as `500Mi`) gives a float64, and `json` an object
                                  or array.'
                                enum:
                                - none
                                - quantity
                                - json
                                type: string
                              toType:
                                description: The type of the result.
                                enum:
                                - string
                                - bool
                                - int
                                - int64
                                - float64
                                - object
                                - array
                                type: string
                            required:
                            - toType
                            type: object
                          map:
                            description: Results by value. A value that is not a key
                              is fatal.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          match:
                            description: Results by pattern.
                            properties:
                              fallbackTo:
                                default: Value
                                description: With Input, a value that matches nothing
                                  is kept.
                                enum:
                                - Value
                                - Input
                                type: string
                              fallbackValue:
                                description: The result when no pattern matches. Null
                                  unless given.
                                x-kubernetes-preserve-unknown-fields: true
                              patterns:
                                description: The patterns, tried in order.
                                items:
                                  description: One case of a match transform.
                                  properties:
                                    literal:
                                      description: The text that the value must equal.
                                      type: string
                                    regexp:
                                      description: A Go regular expression that must
                                        match somewhere in the value.
                                      type: string
                                    result:
                                      description: The result when this pattern matches.
                                      x-kubernetes-preserve-unknown-fields: true
                                    type:
                                      default: literal
                                      description: How to compare.
                                      enum:
                                      - literal
                                      - regexp
                                      type: string
                                  type: object
                                type: array
                            required:
                            - patterns
                            type: object
                          math:
                            description: Arithmetic.
                            properties:
                              clampMax:
                                description: The greatest result, for ClampMax.
                                type: integer
                              clampMin:
                                description: The least result, for ClampMin.
                                type: integer
                              multiply:
                                description: The factor, for Multiply. A fraction
                                  needs Patchwork's header.
                                type: number
                              type:
                                default: Multiply
                                description: The operation.
                                enum:
                                - Multiply
                                - ClampMin
                                - ClampMax
                                type: string
                            type: object
                          string:
                            description: A string operation.
                            properties:
                              convert:
                                description: The conversion, for Convert. A hash of
                                  anything but a string is of its JSON.
                                enum:
                                - ToUpper
                                - ToLower
                                - ToJson
                                - ToBase64
                                - FromBase64
                                - ToSha1
                                - ToSha256
                                - ToSha512
                                - ToAdler32
                                type: string
                              fmt:
                                description: A Go format such as `%s-data`, for Format.
                                type: string
                              join:
                                description: For Join.
                                properties:
                                  separator:
                                    description: What goes between the items.
                                    type: string
                                type: object
                              regexp:
                                description: For Regexp.
                                properties:
                                  group:
                                    default: 0
                                    description: The capture group to return; 0 is
                                      the whole match.
                                    type: integer
                                  match:
                                    description: A Go regular expression. A value
                                      that it does not match is fatal.
                                    type: string
                                required:
                                - match
                                type: object
                              replace:
                                description: For Replace.
                                properties:
                                  replace:
                                    description: What to put in its place.
                                    type: string
                                  search:
                                    description: The text to find.
                                    type: string
                                required:
                                - search
                                type: object
                              trim:
                                description: The text to remove, for TrimPrefix and
                                  TrimSuffix.
                                type: string
                              type:
                                default: Format
                                description: The operation.
                                enum:
                                - Format
                                - Convert
                                - TrimPrefix
                                - TrimSuffix
                                - Regexp
                                - Join
                                - Replace
                                type: string
                            type: object
                          type:
                            description: The kind of transform.
                            enum:
                            - map
                            - match
                            - math
                            - string
                            - convert
                            - cel
                            type: string
                        required:
                        - type
                        type: object
                      type: array
                    type:
                      default: FromCompositeFieldPath
                      description: Where the value comes from and goes to.
                      enum:
                      - FromCompositeFieldPath
                      - CombineFromComposite
                      - ToCompositeFieldPath
                      - CombineToComposite
                      - FromEnvironmentFieldPath
                      - CombineFromEnvironment
                      - ToEnvironmentFieldPath
                      - CombineToEnvironment
                      type: string
                  type: object
                type: array
              policy:
                description: For `environmentConfigs`.
                properties:
                  resolution:
                    default: Required
                    description: With Required, a missing one is fatal.
                    enum:
                    - Optional
                    - Required
                    type: string
                  resolve:
                    description: 'Has no effect: configs are selected again on every
                      reconcile.'
                    enum:
                    - Always
                    - IfNotPresent
                    type: string
                type: object
            type: object
          guards:
            description: Protection for live objects.
            properties:
              crdUpgrade:
                description: When a composed CRD or XRD changes in a way that breaks
                  its live objects. Unless given, Fail under Patchwork's header and
                  Warn under any other.
                enum:
                - Fail
                - Warn
                - Ignore
                type: string
              externalNameChange:
                description: When a resource's `crossplane.io/external-name` is not
                  that of the live object, so that its provider would abandon the
                  cloud resource. Unless given, Warn under Patchwork's header and
                  Ignore under any other.
                enum:
                - Fail
                - Warn
                - Ignore
                type: string
              kindChange:
                default: Fail
                description: When a resource's kind is not that of the live object.
                  Unless this is Fail, the old object is left running and untracked.
                enum:
                - Fail
                - Warn
                - Ignore
                type: string
            type: object
          keepProtected:
            default: true
            description: Whether this step keeps the protected resources that nothing
              desires yet. Turn it off to leave that to a later step, when a function
              in between would merge into the kept copy.
            type: boolean
          kind:
            type: string
          metadata:
            type: object
          mutations:
            description: Values to enforce on the resources, in order. A step needs
              no other field.
            items:
              description: Sets a field of every resource that matches, after all
                patches.
              properties:
                condition:
                  description: An expression. When it is false, the mutation is skipped.
                  type: string
                fieldPath:
                  description: The field. `[*]` stands for every item of a list, or
                    key of a map.
                  type: string
                match:
                  description: Which resources. All, unless given.
                  properties:
                    apiVersion:
                      description: Its apiVersion.
                      type: string
                    kind:
                      description: Its kind.
                      type: string
                    name:
                      description: Its name in the pipeline.
                      type: string
                  type: object
                onConflict:
                  default: Fail
                  description: 'When the field has another value: a fatal result,
                    replace it with a warning, or leave it.'
                  enum:
                  - Fail
                  - Override
                  - Keep
                  type: string
                reason:
                  description: Why it is enforced. Shown with each conflict.
                  type: string
                scope:
                  default: Pipeline
                  description: Pipeline includes earlier steps' resources.
                  enum:
                  - Pipeline
                  - Step
                  type: string
                value:
                  description: What it must be. Strings may contain `${}`.
                  x-kubernetes-preserve-unknown-fields: true
              required:
              - fieldPath
              - value
              type: object
            type: array
          patchSets:
            description: Patches that resources share.
            items:
              description: Patches that several resources share.
              properties:
                name:
                  description: What a PatchSet patch calls it.
                  type: string
                patches:
                  description: The patches, in order.
                  items:
                    description: A patch in a patch set.
                    properties:
                      combine:
                        description: The sources, for the Combine types.
                        properties:
                          strategy:
                            description: How to combine them.
                            enum:
                            - string
                            type: string
                          string:
                            description: The format.
                            properties:
                              fmt:
                                description: A Go format with one verb for each variable,
                                  such as `%s-%s`.
                                type: string
                            type: object
                          variables:
                            description: The sources, in the order of the format's
                              verbs.
                            items:
                              description: One source of a Combine patch.
                              properties:
                                fromFieldPath:
                                  description: The path to read.
                                  type: string
                              required:
                              - fromFieldPath
                              type: object
                            type: array
                        required:
                        - variables
                        - strategy
                        - string
                        type: object
                      condition:
                        description: An expression. When it is false, the patch is
                          skipped.
                        type: string
                      expression:
                        description: The source, for FromExpression. An empty optional
                          is an absent source.
                        type: string
                      fromFieldPath:
                        description: The path to read, for the FieldPath types.
                        type: string
                      policy:
                        description: What to do about an absent source, or a target
                          that has a value.
                        properties:
                          fromFieldPath:
                            default: Optional
                            description: With Optional, a patch whose source is absent
                              is skipped. With Required, a new resource waits for
                              it.
                            enum:
                            - Optional
                            - Required
                            type: string
                          mergeOptions:
                            description: Used when `toFieldPath` is not given.
                            properties:
                              appendSlice:
                                default: false
                                description: Append lists.
                                type: boolean
                              keepMapValues:
                                default: false
                                description: Keep the values that the target already
                                  has.
                                type: boolean
                            type: object
                          toFieldPath:
                            description: Replace, unless given. MergeObjects keeps
                              the target's values, ForceMergeObjects overwrites them,
                              and the AppendArrays forms append lists. MergeObject
                              and AppendArray are older names of MergeObjects and
                              ForceMergeObjectsAppendArrays.
                            enum:
                            - Replace
                            - MergeObjects
                            - MergeObjectsAppendArrays
                            - ForceMergeObjects
                            - ForceMergeObjectsAppendArrays
                            - MergeObject
                            - AppendArray
                            type: string
                        type: object
                      toFieldPath:
                        description: The path to write; `fromFieldPath` unless given.
                          `[*]` stands for each item that already has the field.
                        type: string
                      transforms:
                        description: Changes to the value, in order.
                        items:
                          description: One step that changes a patch's value. The
                            field named by `type` configures it.
                          properties:
                            cel:
                              description: An expression, which reads the value as
                                `value`.
                              type: string
                            convert:
                              description: A change of type.
                              properties:
                                format:
                                  default: none
                                  description: 'How to read a string: `quantity` (such
                                    as `500Mi`) gives a float64, and `json` an object
                                    or array.'
                                  enum:
                                  - none
                                  - quantity
                                  - json
                                  type: string
                                toType:
                                  description: The type of the result.
                                  enum:
                                  - string
                                  - bool
                                  - int
                                  - int64
                                  - float64
                                  - object
                                  - array
                                  type: string
                              required:
                              - toType
                              type: object
                            map:
                              description: Results by value. A value that is not a
                                key is fatal.
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            match:
                              description: Results by pattern.
                              properties:
                                fallbackTo:
                                  default: Value
                                  description: With Input, a value that matches nothing
                                    is kept.
                                  enum:
                                  - Value
                                  - Input
                                  type: string
                                fallbackValue:
                                  description: The result when no pattern matches.
                                    Null unless given.
                                  x-kubernetes-preserve-unknown-fields: true
                                patterns:
                                  description: The patterns, tried in order.
                                  items:
                                    description: One case of a match transform.
                                    properties:
                                      literal:
                                        description: The text that the value must
                                          equal.
                                        type: string
                                      regexp:
                                        description: A Go regular expression that
                                          must match somewhere in the value.
                                        type: string
                                      result:
                                        description: The result when this pattern
                                          matches.
                                        x-kubernetes-preserve-unknown-fields: true
                                      type:
                                        default: literal
                                        description: How to compare.
                                        enum:
                                        - literal
                                        - regexp
                                        type: string
                                    type: object
                                  type: array
                              required:
                              - patterns
                              type: object
                            math:
                              description: Arithmetic.
                              properties:
                                clampMax:
                                  description: The greatest result, for ClampMax.
                                  type: integer
                                clampMin:
                                  description: The least result, for ClampMin.
                                  type: integer
                                multiply:
                                  description: The factor, for Multiply. A fraction
                                    needs Patchwork's header.
                                  type: number
                                type:
                                  default: Multiply
                                  description: The operation.
                                  enum:
                                  - Multiply
                                  - ClampMin
                                  - ClampMax
                                  type: string
                              type: object
                            string:
                              description: A string operation.
                              properties:
                                convert:
                                  description: The conversion, for Convert. A hash
                                    of anything but a string is of its JSON.
                                  enum:
                                  - ToUpper
                                  - ToLower
                                  - ToJson
                                  - ToBase64
                                  - FromBase64
                                  - ToSha1
                                  - ToSha256
                                  - ToSha512
                                  - ToAdler32
                                  type: string
                                fmt:
                                  description: A Go format such as `%s-data`, for
                                    Format.
                                  type: string
                                join:
                                  description: For Join.
                                  properties:
                                    separator:
                                      description: What goes between the items.
                                      type: string
                                  type: object
                                regexp:
                                  description: For Regexp.
                                  properties:
                                    group:
                                      default: 0
                                      description: The capture group to return; 0
                                        is the whole match.
                                      type: integer
                                    match:
                                      description: A Go regular expression. A value
                                        that it does not match is fatal.
                                      type: string
                                  required:
                                  - match
                                  type: object
                                replace:
                                  description: For Replace.
                                  properties:
                                    replace:
                                      description: What to put in its place.
                                      type: string
                                    search:
                                      description: The text to find.
                                      type: string
                                  required:
                                  - search
                                  type: object
                                trim:
                                  description: The text to remove, for TrimPrefix
                                    and TrimSuffix.
                                  type: string
                                type:
                                  default: Format
                                  description: The operation.
                                  enum:
                                  - Format
                                  - Convert
                                  - TrimPrefix
                                  - TrimSuffix
                                  - Regexp
                                  - Join
                                  - Replace
                                  type: string
                              type: object
                            type:
                              description: The kind of transform.
                              enum:
                              - map
                              - match
                              - math
                              - string
                              - convert
                              - cel
                              type: string
                          required:
                          - type
                          type: object
                        type: array
                      type:
                        default: FromCompositeFieldPath
                        description: Where the value comes from and goes to.
                        enum:
                        - FromCompositeFieldPath
                        - CombineFromComposite
                        - ToCompositeFieldPath
                        - CombineToComposite
                        - FromEnvironmentFieldPath
                        - CombineFromEnvironment
                        - ToEnvironmentFieldPath
                        - CombineToEnvironment
                        - FromExpression
                        type: string
                    type: object
                  type: array
              required:
              - name
              type: object
            type: array
          pause:
            description: How to pause the resources. A step needs no other field.
            properties:
              onConflict:
                default: Fail
                description: When the field that pauses a resource has another value,
                  from its template or set by hand.
                enum:
                - Fail
                - Override
                - Keep
                type: string
            type: object
          required:
            description: Objects to read from the cluster.
            items:
              description: An object that Crossplane fetches, for expressions to read
                as `required.NAME`. Strings may use `${}`.
              properties:
                apiVersion:
                  description: Its apiVersion.
                  type: string
                condition:
                  description: An expression. When it is false nothing is fetched,
                    and `required.?NAME` is empty.
                  type: string
                kind:
                  description: Its kind.
                  type: string
                matchLabels:
                  additionalProperties:
                    type: string
                  description: Selects a list of objects, sorted by namespace and
                    name.
                  type: object
                matchName:
                  description: Selects one object.
                  type: string
                minMatch:
                  description: 'For matchLabels: reading the list waits until it has
                    this many objects.'
                  type: integer
                name:
                  description: What expressions call it.
                  type: string
                namespace:
                  description: Unless given, a namespaced XR's own. Such an XR may
                    read another only if it is written out, and a cluster-scoped kind
                    with `""`.
                  type: string
                readinessChecks:
                  description: Reading it waits until each object that is found passes
                    them.
                  items:
                    description: A test of the observed resource. It is ready when
                      all of its checks pass.
                    properties:
                      expression:
                        description: For Expression. It may read `self` and `connection`;
                          an absent field means not ready.
                        type: string
                      fieldPath:
                        description: The field to test.
                        type: string
                      matchCondition:
                        description: For MatchCondition.
                        properties:
                          status:
                            description: The status it must have, such as `"True"`
                              (in quotes).
                            type: string
                          type:
                            description: The condition's type, such as Ready.
                            type: string
                        required:
                        - type
                        - status
                        type: object
                      matchInteger:
                        description: The value it must have, for MatchInteger.
                        type: integer
                      matchString:
                        description: The value it must have, for MatchString.
                        type: string
                      type:
                        description: NonEmpty passes when the field exists, and None
                          as soon as the resource does.
                        enum:
                        - NonEmpty
                        - MatchString
                        - MatchInteger
                        - MatchTrue
                        - MatchFalse
                        - MatchCondition
                        - Expression
                        - None
                        type: string
                    required:
                    - type
                    type: object
                  type: array
              required:
              - name
              - apiVersion
              - kind
              type: object
            type: array
          resources:
            description: The resources to compose, rendered in order.
            items:
              description: A template of a composed resource.
              properties:
                allowDeletion:
                  default: false
                  description: Lets a `condition`, `forEach` or `resourceName` delete
                    it even if they read transient data, such as the environment,
                    which can be missing temporarily.
                  type: boolean
                base:
                  description: The object before patches. With no `base` or `template`,
                    they apply to an earlier step's resource.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                condition:
                  description: An expression. When it is false the resource is not
                    desired, so it is deleted.
                  type: string
                connectionDetails:
                  description: What it adds to the XR's connection details.
                  items:
                    description: One of the XR's connection details. It is left out
                      until its source exists.
                    properties:
                      expression:
                        description: It may read `self` and `connection`. Anything
                          but a string is written as JSON.
                        type: string
                      fromConnectionSecretKey:
                        description: A key of the resource's own connection details.
                        type: string
                      fromFieldPath:
                        description: A field of the observed resource. Anything but
                          a string is written as JSON.
                        type: string
                      name:
                        description: Its key; `fromConnectionSecretKey` unless given.
                        type: string
                      type:
                        description: Its source. Unless given, it follows from the
                          field that is set.
                        enum:
                        - FromConnectionSecretKey
                        - FromFieldPath
                        - FromValue
                        - FromExpression
                        type: string
                      value:
                        description: A fixed value.
                        type: string
                    type: object
                  type: array
                dependsOn:
                  description: Templates whose resources must be ready before this
                    one is created.
                  items:
                    type: string
                  type: array
                forEach:
                  description: Makes several resources of this template.
                  properties:
                    items:
                      description: An expression that gives a list or a map, or one
                        written out. A map's item is `{key, value}`.
                      x-kubernetes-preserve-unknown-fields: true
                    key:
                      description: An expression. Unless given, a scalar item itself,
                        or the map's key.
                      type: string
                  required:
                  - items
                  type: object
                generate:
                  additionalProperties:
                    description: A random value. It is made once, and from then on
                      read from the Secret in the cluster.
                    properties:
                      alphabet:
                        default: abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789
                        description: The characters that it may have, each written
                          out.
                        type: string
                      length:
                        default: 32
                        description: How many characters it has.
                        type: integer
                    type: object
                  description: 'For a Secret: random values, by key.'
                  type: object
                name:
                  description: Its name in the pipeline. Renaming it deletes the live
                    resource and creates another.
                  type: string
                patches:
                  description: Applied in order.
                  items:
                    description: A patch of a resource. It may stand for a patch set.
                    properties:
                      combine:
                        description: The sources, for the Combine types.
                        properties:
                          strategy:
                            description: How to combine them.
                            enum:
                            - string
                            type: string
                          string:
                            description: The format.
                            properties:
                              fmt:
                                description: A Go format with one verb for each variable,
                                  such as `%s-%s`.
                                type: string
                            type: object
                          variables:
                            description: The sources, in the order of the format's
                              verbs.
                            items:
                              description: One source of a Combine patch.
                              properties:
                                fromFieldPath:
                                  description: The path to read.
                                  type: string
                              required:
                              - fromFieldPath
                              type: object
                            type: array
                        required:
                        - variables
                        - strategy
                        - string
                        type: object
                      condition:
                        description: An expression. When it is false, the patch is
                          skipped.
                        type: string
                      expression:
                        description: The source, for FromExpression. An empty optional
                          is an absent source.
                        type: string
                      fromFieldPath:
                        description: The path to read, for the FieldPath types.
                        type: string
                      patchSetName:
                        description: The patch set to apply here, for PatchSet.
                        type: string
                      policy:
                        description: What to do about an absent source, or a target
                          that has a value.
                        properties:
                          fromFieldPath:
                            default: Optional
                            description: With Optional, a patch whose source is absent
                              is skipped. With Required, a new resource waits for
                              it.
                            enum:
                            - Optional
                            - Required
                            type: string
                          mergeOptions:
                            description: Used when `toFieldPath` is not given.
                            properties:
                              appendSlice:
                                default: false
                                description: Append lists.
                                type: boolean
                              keepMapValues:
                                default: false
                                description: Keep the values that the target already
                                  has.
                                type: boolean
                            type: object
                          toFieldPath:
                            description: Replace, unless given. MergeObjects keeps
                              the target's values, ForceMergeObjects overwrites them,
                              and the AppendArrays forms append lists. MergeObject
                              and AppendArray are older names of MergeObjects and
                              ForceMergeObjectsAppendArrays.
                            enum:
                            - Replace
                            - MergeObjects
                            - MergeObjectsAppendArrays
                            - ForceMergeObjects
                            - ForceMergeObjectsAppendArrays
                            - MergeObject
                            - AppendArray
                            type: string
                        type: object
                      toFieldPath:
                        description: The path to write; `fromFieldPath` unless given.
                          `[*]` stands for each item that already has the field.
                        type: string
                      transforms:
                        description: Changes to the value, in order.
                        items:
                          description: One step that changes a patch's value. The
                            field named by `type` configures it.
                          properties:
                            cel:
                              description: An expression, which reads the value as
                                `value`.
                              type: string
                            convert:
                              description: A change of type.
                              properties:
                                format:
                                  default: none
                                  description: 'How to read a string: `quantity` (such
                                    as `500Mi`) gives a float64, and `json` an object
                                    or array.'
                                  enum:
                                  - none
                                  - quantity
                                  - json
                                  type: string
                                toType:
                                  description: The type of the result.
                                  enum:
                                  - string
                                  - bool
                                  - int
                                  - int64
                                  - float64
                                  - object
                                  - array
                                  type: string
                              required:
                              - toType
                              type: object
                            map:
                              description: Results by value. A value that is not a
                                key is fatal.
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            match:
                              description: Results by pattern.
                              properties:
                                fallbackTo:
                                  default: Value
                                  description: With Input, a value that matches nothing
                                    is kept.
                                  enum:
                                  - Value
                                  - Input
                                  type: string
                                fallbackValue:
                                  description: The result when no pattern matches.
                                    Null unless given.
                                  x-kubernetes-preserve-unknown-fields: true
                                patterns:
                                  description: The patterns, tried in order.
                                  items:
                                    description: One case of a match transform.
                                    properties:
                                      literal:
                                        description: The text that the value must
                                          equal.
                                        type: string
                                      regexp:
                                        description: A Go regular expression that
                                          must match somewhere in the value.
                                        type: string
                                      result:
                                        description: The result when this pattern
                                          matches.
                                        x-kubernetes-preserve-unknown-fields: true
                                      type:
                                        default: literal
                                        description: How to compare.
                                        enum:
                                        - literal
                                        - regexp
                                        type: string
                                    type: object
                                  type: array
                              required:
                              - patterns
                              type: object
                            math:
                              description: Arithmetic.
                              properties:
                                clampMax:
                                  description: The greatest result, for ClampMax.
                                  type: integer
                                clampMin:
                                  description: The least result, for ClampMin.
                                  type: integer
                                multiply:
                                  description: The factor, for Multiply. A fraction
                                    needs Patchwork's header.
                                  type: number
                                type:
                                  default: Multiply
                                  description: The operation.
                                  enum:
                                  - Multiply
                                  - ClampMin
                                  - ClampMax
                                  type: string
                              type: object
                            string:
                              description: A string operation.
                              properties:
                                convert:
                                  description: The conversion, for Convert. A hash
                                    of anything but a string is of its JSON.
                                  enum:
                                  - ToUpper
                                  - ToLower
                                  - ToJson
                                  - ToBase64
                                  - FromBase64
                                  - ToSha1
                                  - ToSha256
                                  - ToSha512
                                  - ToAdler32
                                  type: string
                                fmt:
                                  description: A Go format such as `%s-data`, for
                                    Format.
                                  type: string
                                join:
                                  description: For Join.
                                  properties:
                                    separator:
                                      description: What goes between the items.
                                      type: string
                                  type: object
                                regexp:
                                  description: For Regexp.
                                  properties:
                                    group:
                                      default: 0
                                      description: The capture group to return; 0
                                        is the whole match.
                                      type: integer
                                    match:
                                      description: A Go regular expression. A value
                                        that it does not match is fatal.
                                      type: string
                                  required:
                                  - match
                                  type: object
                                replace:
                                  description: For Replace.
                                  properties:
                                    replace:
                                      description: What to put in its place.
                                      type: string
                                    search:
                                      description: The text to find.
                                      type: string
                                  required:
                                  - search
                                  type: object
                                trim:
                                  description: The text to remove, for TrimPrefix
                                    and TrimSuffix.
                                  type: string
                                type:
                                  default: Format
                                  description: The operation.
                                  enum:
                                  - Format
                                  - Convert
                                  - TrimPrefix
                                  - TrimSuffix
                                  - Regexp
                                  - Join
                                  - Replace
                                  type: string
                              type: object
                            type:
                              description: The kind of transform.
                              enum:
                              - map
                              - match
                              - math
                              - string
                              - convert
                              - cel
                              type: string
                          required:
                          - type
                          type: object
                        type: array
                      type:
                        default: FromCompositeFieldPath
                        description: Where the value comes from and goes to.
                        enum:
                        - FromCompositeFieldPath
                        - CombineFromComposite
                        - ToCompositeFieldPath
                        - CombineToComposite
                        - FromEnvironmentFieldPath
                        - CombineFromEnvironment
                        - ToEnvironmentFieldPath
                        - CombineToEnvironment
                        - FromExpression
                        - PatchSet
                        type: string
                    type: object
                  type: array
                protect:
                  default: false
                  description: Keeps its resources, as they were last applied, when
                    the Composition no longer desires them. It does not stop them
                    being deleted with the XR.
                  type: boolean
                readinessChecks:
                  description: With none, it is ready when its Ready condition is
                    True or, for one of Kubernetes' own kinds under Patchwork's header,
                    when it is healthy.
                  items:
                    description: A test of the observed resource. It is ready when
                      all of its checks pass.
                    properties:
                      expression:
                        description: For Expression. It may read `self` and `connection`;
                          an absent field means not ready.
                        type: string
                      fieldPath:
                        description: The field to test.
                        type: string
                      matchCondition:
                        description: For MatchCondition.
                        properties:
                          status:
                            description: The status it must have, such as `"True"`
                              (in quotes).
                            type: string
                          type:
                            description: The condition's type, such as Ready.
                            type: string
                        required:
                        - type
                        - status
                        type: object
                      matchInteger:
                        description: The value it must have, for MatchInteger.
                        type: integer
                      matchString:
                        description: The value it must have, for MatchString.
                        type: string
                      type:
                        description: NonEmpty passes when the field exists, and None
                          as soon as the resource does.
                        enum:
                        - NonEmpty
                        - MatchString
                        - MatchInteger
                        - MatchTrue
                        - MatchFalse
                        - MatchCondition
                        - Expression
                        - None
                        type: string
                    required:
                    - type
                    type: object
                  type: array
                resourceName:
                  description: Its name in the pipeline, with `${}`. Expressions still
                    use `name`.
                  type: string
                template:
                  description: 'In place of `base`: an object with `${}` and `$if`
                    in it.'
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
              required:
              - name
              type: object
            type: array
          status:
            description: A template of the XR's status, merged over earlier steps'.
            type: object
            x-kubernetes-preserve-unknown-fields: true
          statusConditions:
            description: Conditions to set on the XR. A step needs no other field.
            items:
              description: A condition to set on the XR.
              properties:
                message:
                  description: It may use `${}`.
                  type: string
                reason:
                  description: It may use `${}`. Unless given, Satisfied, Unsatisfied
                    or Waiting.
                  type: string
                status:
                  description: An expression that is true or false. The condition
                    is Unknown while it waits.
                  type: string
                target:
                  default: CompositeAndClaim
                  description: Whether the claim gets it too.
                  enum:
                  - CompositeAndClaim
                  - Composite
                  type: string
                type:
                  description: Such as DatabaseReady. It cannot be one of Crossplane's
                    own, or Composed.
                  type: string
              required:
              - type
              - status
              type: object
            type: array
          ttl:
            description: The longest time until the next reconcile, such as `5m`,
              and how long Crossplane may cache the response. One minute, unless given.
            type: string
          usages:
            default: false
            description: Whether each `dependsOn` also orders deletion, by composing
              a Usage.
            type: boolean
          validations:
            description: Rules that the XR must meet. A step needs no other field.
            items:
              description: A rule that the XR must meet. One result lists every failure,
                on the XR and its claim.
              properties:
                action:
                  default: Fail
                  description: Fail applies nothing, and holds back new resources
                    while the expression waits. Warn only warns.
                  enum:
                  - Fail
                  - Warn
                  type: string
                expression:
                  description: It must be true. With Fail, it cannot read `resources`
                    or `xr.status`.
                  type: string
                message:
                  description: What to say when it is false. It may use `${}`. Unless
                    given, the expression.
                  type: string
              required:
              - expression
              type: object
            type: array
          variables:
            description: Named expressions.
            items:
              description: A named expression, read as `variables.NAME`. It is evaluated
                on first use.
              properties:
                expression:
                  description: It may read the variables above it.
                  type: string
                name:
                  description: Its name.
                  type: string
              required:
              - name
              - expression
              type: object
            type: array
          writeConnectionSecretToRef:
            description: Where a Crossplane 2 XR's connection details go.
            properties:
              name:
                description: Its name. With neither field, it is `XR-connection` in
                  the XR's namespace.
                type: string
              namespace:
                description: Its namespace.
                type: string
              patches:
                description: Patches to `name` and `namespace`.
                items:
                  description: A patch from the XR to the connection Secret's `name`
                    or `namespace`.
                  properties:
                    combine:
                      description: The sources, for the Combine types.
                      properties:
                        strategy:
                          description: How to combine them.
                          enum:
                          - string
                          type: string
                        string:
                          description: The format.
                          properties:
                            fmt:
                              description: A Go format with one verb for each variable,
                                such as `%s-%s`.
                              type: string
                          type: object
                        variables:
                          description: The sources, in the order of the format's verbs.
                          items:
                            description: One source of a Combine patch.
                            properties:
                              fromFieldPath:
                                description: The path to read.
                                type: string
                            required:
                            - fromFieldPath
                            type: object
                          type: array
                      required:
                      - variables
                      - strategy
                      - string
                      type: object
                    condition:
                      description: An expression. When it is false, the patch is skipped.
                      type: string
                    expression:
                      description: The source, for FromExpression. An empty optional
                        is an absent source.
                      type: string
                    fromFieldPath:
                      description: The path to read, for the FieldPath types.
                      type: string
                    policy:
                      description: What to do about an absent source, or a target
                        that has a value.
                      properties:
                        fromFieldPath:
                          default: Optional
                          description: With Optional, a patch whose source is absent
                            is skipped. With Required, a new resource waits for it.
                          enum:
                          - Optional
                          - Required
                          type: string
                        mergeOptions:
                          description: Used when `toFieldPath` is not given.
                          properties:
                            appendSlice:
                              default: false
                              description: Append lists.
                              type: boolean
                            keepMapValues:
                              default: false
                              description: Keep the values that the target already
                                has.
                              type: boolean
                          type: object
                        toFieldPath:
                          description: Replace, unless given. MergeObjects keeps the
                            target's values, ForceMergeObjects overwrites them, and
                            the AppendArrays forms append lists. MergeObject and AppendArray
                            are older names of MergeObjects and ForceMergeObjectsAppendArrays.
                          enum:
                          - Replace
                          - MergeObjects
                          - MergeObjectsAppendArrays
                          - ForceMergeObjects
                          - ForceMergeObjectsAppendArrays
                          - MergeObject
                          - AppendArray
                          type: string
                      type: object
                    toFieldPath:
                      description: The path to write; `fromFieldPath` unless given.
                        `[*]` stands for each item that already has the field.
                      type: string
                    transforms:
                      description: Changes to the value, in order.
                      items:
                        description: One step that changes a patch's value. The field
                          named by `type` configures it.
                        properties:
                          cel:
                            description: An expression, which reads the value as `value`.
                            type: string
                          convert:
                            description: A change of type.
                            properties:
                              format:
                                default: none
                                description: 'How to read a string: `quantity` (such
                                  as `500Mi`) gives a float64, and `json` an object
                                  or array.'
                                enum:
                                - none
                                - quantity
                                - json
                                type: string
                              toType:
                                description: The type of the result.
                                enum:
                                - string
                                - bool
                                - int
                                - int64
                                - float64
                                - object
                                - array
                                type: string
                            required:
                            - toType
                            type: object
                          map:
                            description: Results by value. A value that is not a key
                              is fatal.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          match:
                            description: Results by pattern.
                            properties:
                              fallbackTo:
                                default: Value
                                description: With Input, a value that matches nothing
                                  is kept.
                                enum:
                                - Value
                                - Input
                                type: string
                              fallbackValue:
                                description: The result when no pattern matches. Null
                                  unless given.
                                x-kubernetes-preserve-unknown-fields: true
                              patterns:
                                description: The patterns, tried in order.
                                items:
                                  description: One case of a match transform.
                                  properties:
                                    literal:
                                      description: The text that the value must equal.
                                      type: string
                                    regexp:
                                      description: A Go regular expression that must
                                        match somewhere in the value.
                                      type: string
                                    result:
                                      description: The result when this pattern matches.
                                      x-kubernetes-preserve-unknown-fields: true
                                    type:
                                      default: literal
                                      description: How to compare.
                                      enum:
                                      - literal
                                      - regexp
                                      type: string
                                  type: object
                                type: array
                            required:
                            - patterns
                            type: object
                          math:
                            description: Arithmetic.
                            properties:
                              clampMax:
                                description: The greatest result, for ClampMax.
                                type: integer
                              clampMin:
                                description: The least result, for ClampMin.
                                type: integer
                              multiply:
                                description: The factor, for Multiply. A fraction
                                  needs Patchwork's header.
                                type: number
                              type:
                                default: Multiply
                                description: The operation.
                                enum:
                                - Multiply
                                - ClampMin
                                - ClampMax
                                type: string
                            type: object
                          string:
                            description: A string operation.
                            properties:
                              convert:
                                description: The conversion, for Convert. A hash of
                                  anything but a string is of its JSON.
                                enum:
                                - ToUpper
                                - ToLower
                                - ToJson
                                - ToBase64
                                - FromBase64
                                - ToSha1
                                - ToSha256
                                - ToSha512
                                - ToAdler32
                                type: string
                              fmt:
                                description: A Go format such as `%s-data`, for Format.
                                type: string
                              join:
                                description: For Join.
                                properties:
                                  separator:
                                    description: What goes between the items.
                                    type: string
                                type: object
                              regexp:
                                description: For Regexp.
                                properties:
                                  group:
                                    default: 0
                                    description: The capture group to return; 0 is
                                      the whole match.
                                    type: integer
                                  match:
                                    description: A Go regular expression. A value
                                      that it does not match is fatal.
                                    type: string
                                required:
                                - match
                                type: object
                              replace:
                                description: For Replace.
                                properties:
                                  replace:
                                    description: What to put in its place.
                                    type: string
                                  search:
                                    description: The text to find.
                                    type: string
                                required:
                                - search
                                type: object
                              trim:
                                description: The text to remove, for TrimPrefix and
                                  TrimSuffix.
                                type: string
                              type:
                                default: Format
                                description: The operation.
                                enum:
                                - Format
                                - Convert
                                - TrimPrefix
                                - TrimSuffix
                                - Regexp
                                - Join
                                - Replace
                                type: string
                            type: object
                          type:
                            description: The kind of transform.
                            enum:
                            - map
                            - match
                            - math
                            - string
                            - convert
                            - cel
                            type: string
                        required:
                        - type
                        type: object
                      type: array
                    type:
                      default: FromCompositeFieldPath
                      description: Where the value comes from.
                      enum:
                      - FromCompositeFieldPath
                      - CombineFromComposite
                      type: string
                  type: object
                type: array
            type: object
        type: object
    served: true
    storage: true
