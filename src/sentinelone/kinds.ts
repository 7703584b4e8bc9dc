// Alerts, misconfigurations and vulnerabilities, which differ only by what this table says.

export interface Kind {
  singular: string;
  plural: string;
  path: string;
  /** What a list selects by default, and the names that `fields` may start from. */
  listFields: string;
  detailFields: string;
  noteFields: string;
  /** Alerts give all their notes at once, under `data`. */
  pagesNotes: boolean;
  historyFields: string;
  views?: [string, ...string[]];
  /** The filter field that says when a record arrived. */
  timeField: string;
  /** Filters take flat names of their own. The console judges them, so these are only advice. */
  filterFields: string;
  statuses: string[];
  /** What may follow each verdict, as in `TRUE_POSITIVE_MALWARE`. */
  verdictReasons?: Map<string, string[]>;
  /** The argument that lists the newest first, where the API is known to have one. */
  newestFirst?: string;
}

const ANY_REASON = ["BENIGN", "BENIGN_BUT_SUSPICIOUS", "UNDEFINED"];
const THREATS =
  `ADVANCED_PERSISTENT_THREAT DATA_EXFILTRATION DENIAL_OF_SERVICE EXPLOITATION_TOOLS INSIDER_THREAT MALWARE
  PHISHING_ATTACK POLICY_VIOLATION PUA_ADWARE RANSOMWARE UNAUTHORIZED_ACCESS`.split(/\s+/);

const ALERT_FIELDS = `id externalId name description severity status detectedAt firstSeenAt lastSeenAt analystVerdict
  classification confidenceLevel noteExists result storylineId ticketId dataSources
  detectionSource { product vendor } asset { id name type } assignee { userId email fullName }`;

export const ALERTS: Kind = {
  singular: "alert",
  plural: "alerts",
  path: "/web/api/v2.1/unifiedalerts/graphql",
  listFields: ALERT_FIELDS,
  detailFields: ALERT_FIELDS,
  noteFields: "id alertId text createdAt author { userId email }",
  pagesNotes: false,
  historyFields: `createdAt eventType eventText reportUrl
    historyItemCreator { __typename ... on UserHistoryItemCreator { userId userType } }`,
  // The last three are those of SentinelOne's published client. The one console that has been seen lacks them.
  views: [
    "ALL",
    "ENDPOINT",
    "IDENTITY",
    "STAR",
    "CUSTOM_ALERTS",
    "CLOUD",
    "THIRD_PARTY",
    "ASSIGNED_TO_ME",
    "UNASSIGNED",
    "MY_TEAM",
  ],
  timeField: "createdAt",
  filterFields:
    "id, severity, status, alertName (fulltext), description, createdAt (the usual date), detectedAt, analystVerdict, " +
    "assigneeUserId (long), assigneeFullName, alertNoteExists, storylineId",
  statuses: ["NEW", "IN_PROGRESS", "RESOLVED"],
  verdictReasons: new Map([
    ["FALSE_POSITIVE", [...ANY_REASON, "SYSTEM_ERROR", "USER_ERROR"]],
    ["TRUE_POSITIVE", [...ANY_REASON, ...THREATS]],
  ]),
  newestFirst: 'sort: { by: "detectedAt", order: DESC }',
};

const FINDING_LIST = `id name severity status detectedAt lastSeenAt product vendor analystVerdict exclusionPolicyId
  assignee { id email fullName } scope { account { id name } site { id name } group { id name } }
  asset { id externalId name type category subcategory privileged
    cloudInfo { accountId accountName providerName region } kubernetesInfo { cluster namespace } }`;

const FINDING_DETAIL = `${FINDING_LIST} externalId scopeLevel selfLink assignee { deleted }
  asset { domain agentUuid criticality osType cloudInfo { resourceId resourceLink } kubernetesInfo { clusterId } }`;

const FINDING_FILTERS =
  "id, name, severity, status, detectedAt, lastSeenAt, product, vendor, analystVerdict, assigneeFullName, accountId, " +
  "siteId, groupId, asset{Id,Name,Type,TypeCategory,Category,Subcategory,Criticality,Privileged,CloudResourceId," +
  "CloudAccountId,CloudAccount,CloudRegion,KubernetesCluster,KubernetesClusterId}";

function finding(singular: string, plural: string) {
  return {
    singular,
    plural,
    path: `/web/api/v2.1/xspm/findings/${plural}/graphql`,
    noteFields: `id ${singular}Id text createdAt updatedAt author { id email fullName deleted }`,
    pagesNotes: true,
    historyFields: "createdAt eventType eventText",
    timeField: "detectedAt",
    statuses: ["NEW", "IN_PROGRESS", "ON_HOLD", "RESOLVED", "RISK_ACKED", "SUPPRESSED", "TO_BE_PATCHED"],
  };
}

const MISCONFIGURATION_CORE = `eventTime environment misconfigurationType organization resourceUid exploitId
  enforcementAction dataClassificationCategories dataClassificationDataTypes
  cnapp { verifiedExploitable policy { id version group } }
  evidence { fileName fileType iacFramework ipAddress port subdomain } remediation { mitigable mitigationSteps }
  mitreAttacks { techniqueId techniqueName techniqueUrl tacticName tacticUid }
  admissionRequest { category resourceName resourceNamespace resourceType userName userUid userGroup }`;

export const MISCONFIGURATIONS: Kind = {
  ...finding("misconfiguration", "misconfigurations"),
  listFields: `${FINDING_LIST} ${MISCONFIGURATION_CORE} externalId complianceStandards exposureReason findingType mitigable`,
  // The API spells `commitedBy` with one t.
  detailFields: `${FINDING_DETAIL} ${MISCONFIGURATION_CORE} description exposureId
    cnapp { autoRemediation haConnectionId haTemplateId policy { name description } }
    compliance { standards requirements status complianceStandards { title url } complianceReferences { title url } }
    remediation { references { title url } }
    failedRules { name description severity impact compliance recommendedAction enforcementSettings }
    findingData { exposureReason context properties { name value } }
    evidence { fileUrl commitedBy secret { type hash valid } }`,
  views: [
    "ALL",
    "CLOUD",
    "KUBERNETES",
    "IDENTITY",
    "INFRASTRUCTURE_AS_CODE",
    "ADMISSION_CONTROLLER",
    "OFFENSIVE_SECURITY",
    "SECRET_SCANNING",
  ],
  filterFields:
    `${FINDING_FILTERS}, environment, exposureReason, mitigable, policy{Id,Version,Group}, organization, ` +
    "enforcementAction, iacFramework, complianceStandards, hasClassifiedData, dataClassification{Categories,DataTypes}, " +
    "commitedBy, verifiedExploitable, secret{Id,Hash,Type}, secretValidity (boolean_in), " +
    "request{ResourceName,ResourceType,ResourceNamespace,UserName,UserUid,UserGroup,Category}",
};

const VULNERABILITY_CORE = `software { name version fixVersion type vendor }
  cve { id nvdBaseScore riskScore publishedDate epssScore exploitMaturity exploitedInTheWild }`;

export const VULNERABILITIES: Kind = {
  ...finding("vulnerability", "vulnerabilities"),
  listFields: `${FINDING_LIST} ${VULNERABILITY_CORE}`,
  detailFields: `${FINDING_DETAIL} ${VULNERABILITY_CORE} updatedAt paidScope remediationInsightsAvailable
    findingData { context }
    cve { description score epssPercentile epssLastUpdatedDate kevAvailable remediationLevel reportConfidence
      mitreReferenceUrl nvdReferenceUrl riskIndicators { severity values } timeline { date key }
      s1BaseValues { attackVector attackComplexity privilegesRequired userInteractions scope confidentiality integrity
        availability } }`,
  filterFields:
    `${FINDING_FILTERS}, cve{Id,ExploitMaturity,ExploitedInTheWild,KevAvailable,ReportConfidence}, ` +
    "cveEpssScore (string_in of 0.0-0.35, 0.35-0.5, 0.5-0.75, 0.75-1.0), remediationInsightsAvailable, " +
    "software{Name,Version,FixVersion,FixVersionAvailable,Type,Vendor}",
};
