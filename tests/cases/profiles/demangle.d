// The last name would be over a megabyte long if it were spelt out, and so stays as it is.
// run: dtq -q -s demangle.d
BEGIN
{
	printf("%s\n", demangle("_ZN4shop4Cart3addEi"));
	printf("%s\n", demangle("_ZN4shop3pay17h0123456789abcdefE"));
	printf("%s|%s|%s\n", demangle("main"), demangle("_Zebra"), demangle(""));
	endless = strjoin("_Z1f1A1BIS_S_ES0_IS1_S1_ES0_IS2_S2_ES0_IS3_S3_ES0_IS4_S4_ES0_IS5_S5_ES0_IS6_S6_ES0_IS7_S7_ES0_IS8_S8_ES0_IS9_S9_E",
	    "S0_ISA_SA_ES0_ISB_SB_ES0_ISC_SC_ES0_ISD_SD_ES0_ISE_SE_ES0_ISF_SF_ES0_ISG_SG_ES0_ISH_SH_ES0_ISI_SI_ES0_ISJ_SJ_ES0_ISK_SK_E");
	printf("%d\n", demangle(endless) == endless);
	exit(0);
}
// stdout: shop::Cart::add(int)
// stdout: shop::pay
// stdout: main|_Zebra|
// stdout: 1
// stdout:
