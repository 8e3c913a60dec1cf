-- The loaded cases beside `published_bests`. A problem's fingerprint covers its definition and its
-- input, so no ratio spans two of either.
CREATE TEMP TABLE placings AS
SELECT problem_name, own.hardware, own.throughput, throughput_unit, theirs.hardware AS published,
       theirs.throughput AS published_throughput, own.throughput / theirs.throughput AS ratio,
       dense_rank() OVER (ORDER BY workload_rank, problem_rank, own.hardware) AS line
FROM (SELECT problem, problem_name, workload_rank, problem_rank, hardware, throughput_unit,
             max(throughput) AS throughput
      FROM shown WHERE throughput > 0 AND problem IN (SELECT problem FROM published_bests)
      GROUP BY problem_rank, hardware) own
CROSS JOIN published_bests theirs USING (problem)
ORDER BY line, published;
