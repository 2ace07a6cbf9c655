"""Every message and enum value of the `kverdict.v1` protos, in one namespace."""

# ruff: noqa: F403
from kverdict.v1.common_pb2 import *
from kverdict.v1.input_pb2 import *
from kverdict.v1.mcm_pb2 import *
from kverdict.v1.phase_pb2 import *
from kverdict.v1.policy_pb2 import *
from kverdict.v1.remediation_pb2 import *
from kverdict.v1.restrictions_pb2 import *
from kverdict.v1.service_pb2 import *
