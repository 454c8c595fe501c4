#!/usr/bin/env bash
# Run on a private one-node SLURM, cancel a job, and compare the table with a local run's.
# For a disposable Debian machine, as root:     ./run tests/system/slurm.sh
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
if [[ -e /etc/slurm/slurm.conf ]]; then echo "this machine has a SLURM of its own" && exit 1; fi
command -v slurmd >/dev/null || apt-get install -y --no-install-recommends slurmctld slurmd slurm-client munge

cd "$(mktemp -d)"
top=$PWD
trap 'pkill -F $top/slurmctld.pid; pkill -F $top/slurmd.pid; pkill -F /run/munge/munged.pid; rm /etc/slurm/slurm.conf' EXIT
cat >/etc/slurm/slurm.conf <<CONF
ClusterName=tadflow
SlurmctldHost=$(hostname -s)(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
NodeName=$(hostname -s) NodeAddr=127.0.0.1 CPUs=2 RealMemory=12000
PartitionName=main Nodes=ALL Default=YES State=UP
CONF
mkdir state spool cluster
install -d -o munge /run/munge
runuser -u munge -- munged
slurmctld
slurmd

tadflow predict "$here/molecules.smi" --workdir local
cd cluster
ln -s "$here"/../../{Snakefile,workflow,config,envs,slurm} .
snakemake --profile slurm --config molecules="$here/molecules.smi" >log 2>&1 &
until job=$(squeue --noheader --states=running --format=%i | grep -m 1 .); do
    kill -0 $! || { cat log && exit 1; }
    sleep 0.2
done
scancel "$job"
wait $! || { cat log && exit 1; }
cd ..

grep -i "restart job" cluster/log
diff {local,cluster}/results/plqy_predictions.csv
echo "the cancelled job was retried, and the tables are equal"
