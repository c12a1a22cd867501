version: v2
modules:
  - path: protos
lint:
  use:
    - STANDARD
    - COMMENT_ENUM
    - COMMENT_RPC
    - COMMENT_SERVICE
breaking:
  use:
    - FILE
  ignore_only:
    # `Usage.cost_usd` became optional, which changes nothing on the wire.
    FIELD_SAME_CARDINALITY:
      - protos/vitascope/v1/trajectory.proto
