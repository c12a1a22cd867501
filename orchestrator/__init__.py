"""The orchestrator runs trials and stores them. It is private: its contract is orchestrator.proto.

Its layers, each of which imports only those below it:

    api, app               What the command line may use; putting a process together
    service, cluster       The gRPC methods; the queue and the workers on other machines
    runs                   Starting, resuming, scheduling and recovering runs
    reporting              Adding trials up
    task_tools             Validating tasks and measuring them. `conformance` checks an agent
    trials                 The stages of one trial, and the runner that stores their results
    agents                 One file for each way to reach an agent, and the tool gateway
    clients, store         The other three services; the database
    budget                 The limit on cost
    episode                The turn loop

The path of one trial:

1. `runs.operations` checks a submission, and stores each of its trials at the stage PLANNED.
2. `runs.scheduler` admits the trial, and gives it to `trials.runner`. In a cluster it goes there
   through `cluster.dispatch` and `cluster.worker`.
3. `trials.simulate` holds the conversation, in the loop of `episode.conversation`. The runner
   stores it, and the trial is SIMULATED.
4. `trials.grade` asks the judge for a verdict, and `trials.diagnose` runs the signals. The runner
   stores both, and the trial is GRADED if the verdict is final.
"""
