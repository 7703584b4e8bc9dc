// What each command may read, write or run. A command that is not here is custom code, about which nothing is known.

export interface CommandFacts {
  /** What it reads beside the rows that it is given. */
  reads?:
    | "nothing" // makes rows of its own
    | "subsearches"
    | "events" // chosen by a search expression
    | "indexed-fields" // chosen by a where clause
    | "index-facts" // about every index that it names
    | "lookup"
    | "datamodel"
    | "datasets" // named as kind:name
    | "configuration";
  /** Why no policy can allow it. */
  harm?: Harm;
  /** Its brackets hold commands to run on its own rows, and not a subsearch. */
  template?: true;
  /** It comes with an app, or reads past any time range, so an allow-list has to name it. */
  optIn?: true;
}

export const HARMS = {
  deletes: "deletes data",
  writes: "writes data",
  sends: "sends data out of Splunk",
  runs: "runs code or searches that cannot be inspected",
  replays: "reads stored results, which no scope covers",
} as const;
export type Harm = keyof typeof HARMS;

const TABLE: [CommandFacts, string][] = [
  [
    {},
    `abstract accum addcoltotals addinfo addtotals af analyzefields anomalies anomalousvalue anomalydetection arules
    associate autoregress bin bucket bucketdir chart cluster cofilter concurrency contingency convert correlate counttable
    ctable dedup delta diff discretize erex eval eventstats extract fieldformat fields fieldsummary filldown fillnull
    findtypes folderize format fromjson gauge geomfilter geostats head highlight iconify iplocation kmeans kv kvform
    localize localop makecontinuous makemv multikv mvcombine mvexpand nomv noop outlier overlap predict rangemap rare
    regex reltime rename replace require return reverse rex rtorder scrub selfjoin setfields sort spath stats strcat
    streamstats table tags tail timechart timewrap tojson top transaction transpose trendline typer uniq untable where x11 xmlkv
    xmlunescape xpath xyseries`,
  ],
  [{ template: true }, "appendpipe foreach"],
  [{ optIn: true }, "apply geom sample score"],
  [{ reads: "nothing" }, "gentimes makeresults"],
  [{ reads: "subsearches" }, "append appendcols multisearch set"],
  [{ reads: "events" }, "metasearch search"],
  [{ reads: "indexed-fields" }, "mcatalog mstats tstats"],
  [{ reads: "index-facts" }, "metadata"],
  [{ reads: "index-facts", optIn: true }, "dbinspect eventcount mpreview msearch walklex"],
  [{ reads: "lookup" }, "inputcsv inputlookup lookup"],
  [{ reads: "datamodel" }, "datamodel pivot"],
  [{ reads: "datasets" }, "from join union"],
  [{ reads: "configuration", optIn: true }, "listmodels rest summary"],
  [{ harm: "deletes" }, "delete deletemodel"],
  [
    { harm: "writes" },
    `collect crawl dbxoutput dump fit input ldapmodify mcollect meventcollect outputcsv outputlookup outputtext sichart
    sirare sistats sitimechart sitop summaryindex tscollect`,
  ],
  [{ harm: "sends" }, "outputtelemetry sendalert sendemail sendresults"],
  [{ harm: "runs" }, "dbxquery map run runshellscript savedsearch script"],
  [{ harm: "replays" }, "history loadjob searchtxn"],
];

export const COMMANDS: ReadonlyMap<string, CommandFacts> = new Map(
  TABLE.flatMap(([facts, names]) => names.split(/\s+/).map((name) => [name, facts] as const)),
);

/** Splunk's own commands that only read. */
export const READING_COMMANDS = [...COMMANDS].filter(([, { harm, optIn }]) => !harm && !optIn).map(([name]) => name);
