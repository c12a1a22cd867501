"""The names and spellings that VitaBench's results file uses."""

from vitascope.v1 import trajectory_pb2 as pb

TIME_FORMAT = "%Y%m%d_%H%M%S"


EVALUATION_METHODS = {
    pb.EVALUATION_TYPE_TRAJECTORY: "sliding_window",
    pb.EVALUATION_TYPE_TRAJECTORY_FULL_TRAJ_RUBRIC: "full_trajectory_with_rubrics",
    pb.EVALUATION_TYPE_TRAJECTORY_SLIDING_WO_RUBRIC: "sliding_window_no_rubrics",
    pb.EVALUATION_TYPE_TRAJECTORY_FULL_TRAJ_WO_RUBRIC: "full_trajectory_no_rubrics",
    pb.EVALUATION_TYPE_STATE: "state",
}


RECORD_IDS = {"orders": "order_id", "books": "book_id", "reservations": "reservation_id"}
